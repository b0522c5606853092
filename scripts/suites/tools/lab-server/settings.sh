# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# --package and --variant server: PostgreSQL as Debian sets it up, and the kernel that it needs.
versions=(7.3)
tier=all
options=(--variant server --package postgresql)
# QEMU does not emulate the facility that s390's huge pages need.
skips=('huge pages are in use')
