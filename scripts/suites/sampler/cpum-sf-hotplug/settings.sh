# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The cpum_sf driver on a CPU that is halfway offline.

arches=(s390x)
options=(--with selftests --append cpum_sf_model=on)
