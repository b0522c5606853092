# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The kernel's ppc64 stack walker on the host: at every instruction of some binaries, and fuzzed.

arches=(host)

prepare() {
	local gcc=powerpc64le-linux-gnu-gcc sources=("$TOP"/tools/stackcheck/{image,script,symbols}.c)
	need gcc:gcc make:make clang:clang /usr/include/elfutils/libdw.h:libdw-dev \
		"$gcc:gcc-powerpc64le-linux-gnu" \
		/usr/lib/llvm-14/lib/clang/14.0.6/lib/linux:libclang-rt-14-dev
	make -s -C "$TOP/tools/walkcheck" CC=gcc O="$1" "$1"/{walkcheck,fuzz}
	ln -s "$(arch=ppc64le && load_arch && sysroot)" "$1/debian"
	gcc+=" -D_GNU_SOURCE -idirafter $1/debian/usr/include -shared -fPIC"
	$gcc -Os -o "$1/small" "${sources[@]}"
	$gcc -O0 -o "$1/unoptimised" "${sources[@]}"
	$gcc -O2 -mcpu=power10 -fstack-clash-protection -o "$1/power10" "${sources[@]}"
	$gcc -O2 -pg -o "$1/profiled" "${sources[@]}"
	$gcc -nostdlib -o "$1/misleading" "$SUITE/misleading.S"
}
