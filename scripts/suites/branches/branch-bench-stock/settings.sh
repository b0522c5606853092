# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=/dev/null disable=SC2034 # the lab reads the settings
# branch-bench, on the unpatched kernel.

source "$SUITE/../branch-bench/settings.sh"
arches=("${ARCHES[@]}")
options+=(--stock)
skips=("the software branch stack")
