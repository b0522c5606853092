# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# Debian's unmodified perf 6.1, and our own, record and report software branch stacks.
options=(--with "perf,stackcheck" --icount)
