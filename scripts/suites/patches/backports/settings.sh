# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The backports apply, and every file that they touch compiles. No kernel or perf is linked.
arches=(host)
options=(--timeout 3600)
