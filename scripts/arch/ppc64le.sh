# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads these
KARCH=powerpc
DEBARCH=ppc64el
TRIPLET=powerpc64le-linux-gnu
IMAGE=vmlinux
QEMU=qemu-system-ppc64
# Emulation has none of the speculation controls, and QEMU warns of each that is asked for.
MACHINE=pseries,x-vof=on,cap-cfpc=broken,cap-sbbc=broken,cap-ibs=broken,cap-ccf-assist=off
CPU=power10
VIRTIO=pci
CONSOLE=hvc0
CONSOLE_DEVICE=spapr-vty
# The ABI has the back chain in every frame.
FRAME_CFLAGS=
