# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# In Debian's configuration, the backports export the same symbols as stock, with the same CRCs.
arches=(host)
versions=(6.12 6.1)
tier=all
options=(--timeout 7200)
