# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=/dev/null disable=SC2034 # the lab reads the settings
# branch-counts, for a loop that changes its CPU in every round.

source "$SUITE/../branch-counts/settings.sh"
arches=("${ARCHES[@]}")
options+=(--cpus 2)

prepare() {
	cp "$SUITE"/../branch-counts/{cycle.c,run.sh,judge.sh} "$1"
	build_cases "$1" move-24-cpu-clock move-200-cpu-clock{,:u} twins-200-cpu-clock
}
