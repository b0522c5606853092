# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The transparency and race tests again, on two CPUs that really run at once.
tier=all
arches=("${ALL_ARCHES[@]}")
options=(--with selftests --timeout 1500)
