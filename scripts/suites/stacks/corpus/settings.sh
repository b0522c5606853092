# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=/dev/null
# shellcheck disable=SC2030,SC2031,SC2034,SC2153,SC2154 # shared with the lab
# Real software under load and memory pressure, through perf and bpftrace.
# docs/corpus.md describes CORPUS_ARCHES, CORPUS_KERNELS and CORPUS_RECORDINGS.
arches=(host)
tier=all
options=(--timeout 7200)

# In the copy of the suite: leaves the sysroot in ./$arch, and the witness if it is to record
prepare_arch() {
	load_arch
	parse_options --variant server --package "$CORPUS_PACKAGES"
	mkdir "$arch"
	ln -s "$(guest_files)" "$arch/sysroot"
	[[ ! ${CORPUS_RECORDINGS:-} ]] || return 0
	make -s -C "$CORPUS" O="$PWD/$arch" CC="$(guest_cross)gcc" "$PWD/$arch/witness"
	for flavour in ${CORPUS_KERNELS:-patched}; do
		case $flavour in
		patched) parts=(perf) ;;
		stock) parts=() ;;
		*) die "CORPUS_KERNELS: '$flavour' is neither patched nor stock" ;;
		esac
		build_all
	done
}

prepare() {
	local each
	source "$SUITE/boot.sh"
	source "$TOP/tools/corpus/tests/build.sh"
	[[ ${CORPUS_RECORDINGS:-/} == /* ]] || die "CORPUS_RECORDINGS must be an absolute path"
	need zstd:zstd javac:default-jdk-headless
	corpus_judge "-O2 -g" >"$1/judge"
	javac --release 17 -d "$1/guest" "$1/guest/Known.java"
	for each in ${CORPUS_ARCHES:-${ARCHES[*]}}; do
		(cd "$1" && arch=$each LAB_VERSION=$version && prepare_arch)
	done
}
