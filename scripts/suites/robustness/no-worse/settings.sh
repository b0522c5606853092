# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=/dev/null
# shellcheck disable=SC2030,SC2031,SC2034,SC2153,SC2154 # shared with the lab
# The kernel's own perf_events selftests, and "perf test", do no worse than on stock.
arches=(host)
versions=(7.3 6.12 6.1)
tier=all
options=(--timeout 7200)

compile_selftests() {
	make -C "$(stock_tree)/tools/testing/selftests/perf_events" OUTPUT="$1" ARCH="$KARCH" \
		CROSS_COMPILE="$cross"
}

record_stock() {
	boot_tests stock "$arch" >"$1/results"
}

# In the copy of the suite: leaves the selftests, and the results on stock, in ./$arch
prepare_arch() {
	local dir
	load_arch
	need make:make
	need_compiler
	mkdir "$arch"
	dir=$(objects stock-selftests)-$(git -C "$(stock_tree)" rev-parse --short HEAD)
	cached "$dir" "building the stock $version selftests for $arch" compile_selftests
	cp -R "$dir" "$arch/selftests"

	parts=(perf) && build_all
	flavour=stock parts=(perf-stock) && build_all
	get_part kernel "$arch/kernel"
	get_part perf-stock "$arch/perf"
	dir=$CACHE/no-worse/$(cat "$arch"/{kernel/image,perf/bin/perf,selftests/*} \
		boot.sh guest.sh left-out.sh | digest "${NO_WORSE_SLOW:-}")
	cached "$dir" "running the tests on stock $version for $arch" record_stock
	cp "$dir/results" "$arch/stock"
}

prepare() {
	local each
	source "$SUITE/boot.sh"
	for each in "${ARCHES[@]}"; do
		(cd "$1" && arch=$each LAB_VERSION=$version LAB_VARIANT=$variant && prepare_arch)
	done
}
