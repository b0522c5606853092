#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"

# counts HITS HOW WHEN NAME
counts() {
	local hits
	hits=$(./count "$2" "$3" "$build/target" "$4" "$build/run >probed") && diff truth probed ||
		return
	((hits == $1)) || { echo "counted $hits of $1 calls"; return 1; }
}

ways=(single multi)
# 6.1 has no multi-uprobes.
[[ $LAB_VERSION != 6.1 ]] || ways=(single)

ktap_print_header
for build in "$PWD"/builds/*; do
	name=${build##*/}
	"$build/run" >truth
	{ read -r _ with _ && read -r _ without _; } <truth
	for when in entry return; do
		for how in "${ways[@]}"; do
			check "$name $how $when with_toc" counts "$with" "$how" $when with_toc
			check "$name $how $when without_toc" counts "$without" "$how" $when without_toc
		done
		[[ $LAB_VERSION == 6.1 ]] ||
			check "$name pattern $when" counts $((with + without)) pattern $when 'with*_toc'
	done
done

build=$PWD/builds/library
"$build/run" >truth
read -r _ with _ <truth
# 16 calls by pointer and 4 through the PLT
check "+4 counts from the global entry" counts 20 single entry with_toc+4
check "+8 is the local entry" counts "$with" single entry with_toc+8
ktap_done
