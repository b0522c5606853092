# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The suite branch-perf, with perf 7.3 as it is without our patches.
versions=(7.3)
tier=all
options=(--with "perf-stock,stackcheck" --icount)

prepare() {
	cp "$SUITE/../branch-perf/run.sh" "$1"
}
