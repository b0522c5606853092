# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=/dev/null disable=SC2034 # the lab reads the settings
# uprobes and uretprobes by perf probe and tracefs, against the true number of calls.

arches=(ppc64le)
options=(--with perf --cpu power10 --cpus 1)

prepare() {
	local build fn
	source "$SUITE/workload/build.sh"
	source "$SUITE/workload/symbols.sh"
	build_workloads "$1/builds"
	for build in "$1"/builds/*; do
		for fn in with_toc without_toc; do
			echo "$fn $(global_entry "$build/target" $fn) $(prologue_size "$build/target" $fn)"
		done >"$build/symbols"
	done
	"$CC" -Wall -Wextra -Werror -shared -fPIC -o "$1/heap.so" "$SUITE/heap.c"
	# A symbol table of over a megabyte, which shows if it is leaked
	seq -f 'f%01000g' 1000 | sed 's/.*/.type &, @function; &: blr/' >"$1/padding.s"
	build_program "$1/padded" -O2 -g -Wa,--noexecstack "$1/padding.s"
}
