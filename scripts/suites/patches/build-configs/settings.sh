# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The touched files in other configurations, with clang, and on other architectures.
arches=(host)
tier=all
options=(--timeout 3600)
