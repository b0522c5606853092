# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads these
KARCH=powerpc
DEBARCH=ppc64el
# The fragments of Debian's default kernel, in its source package
DEBIAN_CONFIGS=(kernelarch-powerpc/config{,-arch-64,-arch-64-le})
TRIPLET=powerpc64le-linux-gnu
# The bytes of an ELF file's e_machine
ELF_MACHINE=1500
IMAGE=vmlinux
QEMU=qemu-system-ppc64
MACHINE=pseries,x-vof=on
# Emulation has none of the speculation controls, and QEMU warns of each that is asked for.
TCG_OPTIONS=,cap-cfpc=broken,cap-sbbc=broken,cap-ibs=broken,cap-ccf-assist=off
CPU=power10
VIRTIO=pci
CONSOLE=hvc0
CONSOLE_DEVICE=spapr-vty
# The ABI has the back chain in every frame.
FRAME_CFLAGS=
