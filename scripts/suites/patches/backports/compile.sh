# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2317 # $1 names a function
# compile.sh kernel|perf|selftests ARCH, or libbpf: that part of the backport to $LAB_VERSION
# compile.sh covered_arches: prints the architectures that it has a kernel for

# shellcheck source=scripts/touched/touched.sh
source "$TOP/scripts/touched/touched.sh"

kernel() {
	local dir
	dir=$(kernel_result "$1" "$TIP")
	xargs <"$dir/built" | grep .
}

# The features in perf-features.mk must turn on every touched file.
perf() {
	local dir
	dir=$(perf_result "$1" "$TIP")
	load_config "$1"
	changed stock "$TIP" -- tools/perf ':!tools/perf/arch' >touched
	changed stock "$TIP" -- "tools/perf/arch/$KARCH" >>touched
	diff <(sed 's|^tools/perf/||' touched | object_names | xargs -n 1) <(sort -u "$dir/built")
	xargs <"$dir/built" | grep .
}

selftests() {
	local dir
	selftest_directories stock "$TIP" | grep . >directories
	while read -r dir <&3; do
		selftests_build "$1" "$TIP" "$dir"
		echo "${dir##*/}"
	done 3<directories
}

libbpf() {
	libbpf_builds "$ONE_ARCH" "$TIP"
}

strictly "$@"
