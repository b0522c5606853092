# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# W=1 and sparse on the existing files that the series edits. lint-kernel has the new ones.
arches=(host)
tier=all
options=(--timeout 3600)
