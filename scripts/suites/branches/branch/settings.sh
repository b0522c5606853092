# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The software branch stack's kselftests and KUnit tests.
arches=("${ALL_ARCHES[@]}")
# Counted time, since under emulation 10 kHz of wall time leaves a busy host no room to work.
options=(--with "selftests,modules" --append "kunit.enable=1 kunit.autorun=1" --icount --cpus 2)
options+=(--timeout 1800)
