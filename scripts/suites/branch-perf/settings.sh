# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# Unmodified perf 6.1 and our 7.3 record and report software branch stacks.
options=(--with "perf,stackcheck" --icount)
