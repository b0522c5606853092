#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"
source hits.sh

FUNCTIONS=(with_toc without_toc)
declare -A calls global prologue

open_build() {
	local name numbers
	build=$1 target=$1/target
	"$build/run" >truth
	while read -r name numbers; do
		calls[$name]=${numbers%% *}
	done <truth
	while read -r name numbers; do
		read -r "global[$name]" "prologue[$name]" <<<"$numbers"
	done <"$build/symbols"
}

has_prologues() {
	[[ ${prologue[with_toc]} == "$1" && ${prologue[without_toc]} == 0 ]]
}

run_unchanged() {
	[[ $("$build/run") == "$(<truth)" ]]
}

# The calls by pointer and through the PLT, or all if there is but one entry
global_calls() {
	if ((!prologue[$1])); then
		echo "${calls[$1]}"
	elif [[ $build == */program* ]]; then
		echo 16
	else
		echo 20
	fi
}

probe_by_tracefs() {
	local fn entry probes=()
	for fn in "${FUNCTIONS[@]}"; do
		entry=$((global[$fn] + prologue[$fn]))
		probes+=("p:entry/$fn $target:$entry" "p:entry/${fn}_arg $target:$entry x=%gpr3:s64"
			"r:entry/${fn}__return $target:$entry x=\$retval:s64"
			"p:entry/${fn}_global $target:${global[$fn]}")
	done
	tracefs uprobe_events "${probes[@]}" && traced run_unchanged
}

probe_by_perf() {
	local fn probes=() x=%gpr3
	[[ $build == *debug ]] && x=x
	for fn in "${FUNCTIONS[@]}"; do
		probes+=("$fn=$fn" "${fn}_arg=$fn x=$x:s64" "$fn=$fn%return x=\$retval:s64"
			"${fn}_0=$fn+0")
	done
	((prologue[with_toc])) &&
		probes+=(plus_4=with_toc+4 plus_8=with_toc+8 "address=${global[with_toc]}")
	perf_probe --exec "$target" -- "${probes[@]}" && traced run_unchanged
}

check_build() {
	local name=${build##*/} size=8 fn
	[[ $name == pcrel* ]] && size=0
	check "$name: is built as meant" has_prologues $size

	check "$name, tracefs: the program runs unchanged" probe_by_tracefs
	for fn in "${FUNCTIONS[@]}"; do
		check "$name, tracefs: $fn" saw_every_call "$fn" "${fn}_global" "$(global_calls "$fn")" 0
	done

	check "$name, perf: the program runs unchanged" probe_by_perf
	for fn in "${FUNCTIONS[@]}"; do
		check "$name, perf: $fn" saw_every_call "$fn" "${fn}_0" "${calls[$fn]}" 0
	done
	((size == 0)) || check "$name, perf: offsets count from the global entry" saw \
		address "$(global_calls with_toc)" 0 plus_4 "$(global_calls with_toc)" 0 \
		plus_8 "${calls[with_toc]}" 0
}

heap_after() {
	LD_PRELOAD=$PWD/heap.so "$PERF" probe --exec padded/target "$@" 2>&1 |
		awk '/^p:/ { probes++ } /^heap / { heap = $2 } END { print heap; exit !probes }'
}

leaks_no_symbols() {
	local one five
	one=$(heap_after -D with_toc) && five=$(heap_after -D{,,,,}with_toc) || return
	echo "not freed: $one bytes after one probe, $five after five"
	((one > 0 && five - one < 1000000))
}

ktap_print_header
for build in "$PWD"/builds/*; do
	open_build "$build"
	check_build
done
check "perf does not leak a symbol table for each probe" leaks_no_symbols
ktap_done
