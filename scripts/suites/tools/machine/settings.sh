# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 # shared with the lab
# machine-check, from its tarball, in a guest that has none of the lab's parts.
# Counted time keeps a loaded host from starving the tests. The check is not told of it.

tier=all
arches=("${ALL_ARCHES[@]}")
options=(--icount --cpus 2 --append cpum_sf_model=on --timeout 3600)
quicken=yes

# pack DIR [PART...]
pack() {
	local ours=(-a "$arch" -k "$version" --cross "$cross" ${tree:+--tree "$tree"})
	[[ $build == yes ]] || ours+=(--no-build)
	"$TOP/scripts/machine/pack" "${ours[@]}" --out "$@"
}

prepare() {
	pack "$1"
}
