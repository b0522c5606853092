# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads these
KARCH=s390
DEBARCH=s390x
# The fragments of Debian's default kernel, in its source package
DEBIAN_CONFIGS=(s390x/config)
TRIPLET=s390x-linux-gnu
# The bytes of an ELF file's e_machine
ELF_MACHINE=0016
IMAGE=arch/s390/boot/bzImage
QEMU=qemu-system-s390x
MACHINE=s390-ccw-virtio
TCG_OPTIONS=
CPU=max
VIRTIO=ccw
CONSOLE=ttysclp0
CONSOLE_DEVICE=sclpconsole
FRAME_CFLAGS=-mbackchain
