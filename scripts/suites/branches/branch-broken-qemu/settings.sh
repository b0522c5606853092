# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# QEMU 7.2 loses taken branches under PER. The kernel must notice, and step nothing.
arches=(s390x)
options=(--qemu 7.2 --cpus 1)
