# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=/dev/null
# shellcheck disable=SC2030,SC2031,SC2034,SC2153,SC2154 # shared with the lab
# Real software under load and memory pressure, through perf and bpftrace, beside stock.
arches=(host)
tier=all
options=(--timeout 7200)

# In the copy of the suite: leaves the witness, the sysroot and stock's recording in ./$arch
prepare_arch() {
	local dir
	load_arch
	parse_options --variant server
	mkdir "$arch"
	make -s -C "$CORPUS" O="$PWD/$arch" CC="$(guest_cross)gcc" "$PWD/$arch/witness"
	parts=(perf) && build_all

	parse_options --package "$CORPUS_PACKAGES"
	root_image >/dev/null
	ln -s "$(guest_files)" "$arch/sysroot"
	flavour=stock parts=() && build_all
	get_part kernel "$arch/kernel"
	dir=$CACHE/corpus/stock-$(cat "$arch"/{kernel/image,sysroot/.packages} boot.sh guest/* \
		"$CORPUS"/{witness.c,record.h} | digest)
	cached "$dir" "profiling the corpus on stock for $arch" record_corpus stock "$arch"
	cp -R "$dir" "$arch/stock"
}

prepare() {
	local each
	source "$SUITE/boot.sh"
	source "$TOP/tools/corpus/tests/build.sh"
	need zstd:zstd javac:default-jdk-headless
	corpus_judge "-O2 -g" >"$1/judge"
	javac --release 17 -d "$1/guest" "$1/guest/Known.java"
	for each in "${ARCHES[@]}"; do
		(cd "$1" && arch=$each LAB_VERSION=$version && prepare_arch)
	done
}
