# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# perf falls back to the clock where the PMU refuses a branch stack.

tier=all
options=(--with perf --cpus 1 --append cpum_sf_model=on)
