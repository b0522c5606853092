# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# perf's own test_brstack.sh, unchanged.
tier=all
options=(--with perf --icount --timeout 1200)
