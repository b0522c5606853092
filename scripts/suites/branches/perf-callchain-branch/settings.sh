# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 # the lab reads these, and sets $arch
# perf falls back to the clock where the PMU refuses a branch stack.

tier=all
options=(--with perf --cpus 1)
if [[ $arch == s390x ]]; then
	options+=(--append cpum_sf_model=on)
fi
