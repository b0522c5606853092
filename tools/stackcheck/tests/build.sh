# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For the suites' settings: the host's builds of stackcheck, and what its tests work on.

STACKCHECK=$TOP/tools/stackcheck

build_fixtures() {
	local cc=$2-linux-gnu-gcc dir=$3/$1 source=$STACKCHECK/tests/fixture-$1.S
	# With no soname, the length of this directory's path would move the programs' code.
	local flags=(-O2 -shared -fPIC -nostdlib "-Wl,-soname,library.so")
	# The program has PLT stubs that use the TOC, and the library PC-relative ones.
	[[ $1 == ppc64le ]] && flags+=(-mcpu=power10 "-Wl,--power10-stubs")
	mkdir "$dir"
	"$cc" "${flags[@]}" -o "$dir/library.so" "$STACKCHECK/tests/library.c"
	"$cc" -pie -nostdlib -o "$dir/program" "$source" "$dir/library.so"
	"$cc" -no-pie -nostdlib -o "$dir/fixed" "$source" "$dir/library.so"
}

build_sanitized() {
	local flags=("-fsanitize=address,undefined" -fno-sanitize-recover=all)
	make -C "$STACKCHECK" O="$1" CFLAGS="-O1 -g ${flags[*]}" \
		"$1"/{stackcheck,test-compare,test-decode,test-maps,test-parse}
	make -C "$STACKCHECK" O="$1/bare" CFLAGS=-O0 ZYDIS= CAPSTONE=
	clang -O1 -g -D_GNU_SOURCE -fsanitize=fuzzer "${flags[@]}" -o "$1/fuzz-script" \
		"$STACKCHECK"/{script.c,tests/fuzz-script.c}
	build_fixtures s390x s390x "$1"
	build_fixtures ppc64le powerpc64le "$1"
	build_fixtures x86_64 x86_64 "$1"
	build_fixtures arm64 aarch64 "$1"
}

build_optimized() {
	make -C "$STACKCHECK" O="$1"
}

# stackcheck_build sanitized|optimized: prints the directory
stackcheck_build() {
	local dir
	need_stackcheck_libraries
	need clang:clang /usr/lib/llvm-14/lib/clang/14.0.6/lib/linux:libclang-rt-14-dev \
		x86_64-linux-gnu-gcc:gcc-x86-64-linux-gnu aarch64-linux-gnu-gcc:gcc-aarch64-linux-gnu \
		s390x-linux-gnu-gcc:gcc-s390x-linux-gnu \
		powerpc64le-linux-gnu-gcc:gcc-powerpc64le-linux-gnu \
		python3:python3 perf:linux-perf
	dir=$(cat "$STACKCHECK"/{Makefile,{.,decoders}/*.[ch],tests/*.{c,h,S,sh}} | digest)
	dir=$CACHE/stackcheck/$1-$dir
	cached "$dir" "building stackcheck for the host, $1" "build_$1"
	echo "$dir"
}
