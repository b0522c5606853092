# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The cpum_sf driver on the model of the facility: its kselftests, then Debian's perf.

arches=(s390x)
# Counting instructions keeps the cost the same on a loaded host.
options=(--with "selftests,stackcheck" --icount --append cpum_sf_model=on)
