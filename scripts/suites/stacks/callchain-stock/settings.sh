# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The call chain tests have teeth: without our patches, the signal and loop cases fail.
# Stock 6.1 fails even plain calls on s390, where it has no user stacks.
versions=(7.3 6.12)
tier=all
options=(--stock --with selftests)
