# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# scripts/series: on the real series and kernel, and on a toy pair for its refusals.
arches=(host)

prepare() {
	need quilt:quilt perl:perl
	ln -s "$(stock_tree)" "$1/linux"
}
