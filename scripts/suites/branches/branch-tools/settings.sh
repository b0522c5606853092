# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# Our perf's own tests of how it records, prints and reports a software clock's branches.
options=(--with perf --icount)
