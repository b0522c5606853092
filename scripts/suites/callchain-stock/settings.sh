# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The call chain tests have teeth: without our patches, the signal and loop cases fail.
tier=all
options=(--stock --with selftests)
