# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# scripts/series: on the real series and kernel, and on a toy pair for its refusals.
arches=(host)
options=(--timeout 1800)

prepare() {
	need quilt:quilt perl:perl
	local version
	ln -s "$(newest_tree)" "$1/linux"
	for version in "${VERSIONS[@]}"; do
		ln -s "$(stock_tree)" "$1/linux-$version"
	done
}
