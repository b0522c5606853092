# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# perf's own test_brstack.sh, unchanged.
tier=all
# 6.1's needs a compiler in the guest.
versions=(7.3 6.12)
options=(--with perf --icount --timeout 1200)
