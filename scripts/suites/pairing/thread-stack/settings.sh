# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# perf's "Thread stack" suite, run by the real "perf test".

options=(--with perf --cpus 1)
