# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads these
KARCH=arm64
DEBARCH=arm64
# The fragments of Debian's default kernel, in its source package
DEBIAN_CONFIGS=(arm64/config)
TRIPLET=aarch64-linux-gnu
# The bytes of an ELF file's e_machine
ELF_MACHINE=b700
IMAGE=arch/arm64/boot/Image
QEMU=qemu-system-aarch64
MACHINE=virt,gic-version=3
TCG_OPTIONS=
# Like most cloud machines, it has no PMU.
CPU=max,pmu=off
VIRTIO=device
CONSOLE=hvc0
CONSOLE_DEVICE=virtconsole
FRAME_CFLAGS=-fno-omit-frame-pointer
