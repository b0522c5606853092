# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# BPF's stack helpers stay within their buffers. Stock 6.12's and 6.1's do not.
options=(--with selftests)
