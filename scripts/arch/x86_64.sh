# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads these
KARCH=x86
DEBARCH=amd64
# The fragments of Debian's default kernel, in its source package
DEBIAN_CONFIGS=(amd64/config)
TRIPLET=x86_64-linux-gnu
# The bytes of an ELF file's e_machine
ELF_MACHINE=3e00
IMAGE=arch/x86/boot/bzImage
QEMU=qemu-system-x86_64
MACHINE=q35
TCG_OPTIONS=
# With these two, the kernel copies by "rep movsb", of which --icount counts every byte.
CPU=max,fsrm=off,fsrs=off
VIRTIO=pci
CONSOLE=ttyS0
CONSOLE_DEVICE=isa-serial
FRAME_CFLAGS=-fno-omit-frame-pointer
