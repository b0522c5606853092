# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/suites/branches/speed.sh disable=SC2034,SC2154 # the lab reads the settings
# perf's own test_brstack.sh, unchanged.
arches=("${ALL_ARCHES[@]}")
tier=all
# 6.1's needs a compiler in the guest.
versions=(7.3 6.12)
options=(--with perf --icount --timeout 1200)
source "$SUITE/../speed.sh"
