# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The software branch stack's kselftests and KUnit tests.
options=(--with "selftests,modules" --append kunit.enable=1 --timeout 900)
