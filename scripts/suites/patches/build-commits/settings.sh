# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# Every commit builds, and so does each topic alone on the stock kernel.
arches=(host)
tier=all
options=(--timeout 3600)
