# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The cpum_sf driver on the model of the facility: its kselftests, then Debian's perf.

arches=(s390x)
options=(--with "selftests,stackcheck" --append cpum_sf_model=on)
