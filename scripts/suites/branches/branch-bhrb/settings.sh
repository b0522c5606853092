# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The software branch stack's edge profile against that of QEMU's POWER10 BHRB.
arches=(ppc64le)
tier=all
options=(--icount)

prepare() {
	cp "$TOP/scripts/workloads/queries.sql" "$1"
}
