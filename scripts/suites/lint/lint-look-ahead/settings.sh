# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The look-ahead under W=1 and sparse. It is for x86-64, of which the lab builds no kernel.
arches=(host)
options=(--timeout 1800)
