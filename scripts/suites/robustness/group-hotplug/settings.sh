# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# An event cannot join a group whose CPU has been offline. "--variant debug" shows what it would do.
options=(--with selftests)
