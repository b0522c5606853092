# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # the lab sets $arch, $CC and $TOP
# What the look-ahead's suites build in their prepare(). DIR is the suite's directory.

# aheadcheck_make ARCH DIR [ARG...]
aheadcheck_make() {
	need make:make
	make -s -C "$TOP/tools/aheadcheck" ARCH="$1" O="$2" CC="$CC" "${@:3}"
}

# The interpreter for the CPU that the suite runs on
checked_arch() {
	if [[ $arch == host ]]; then host_arch; else echo "$arch"; fi
}

# prepare_aheadcheck DIR
prepare_aheadcheck() {
	cp "$TOP"/tools/aheadcheck/programs.sh "$TOP"/scripts/workloads/{queries.sql,work.cc,work.py} "$1"
	if [[ $arch == host ]]; then
		[[ $(host_arch) == x86_64 ]] || return 0
		need gcc:gcc g++:g++ sqlite3:sqlite3 /usr/bin/python3:python3 xz:xz-utils
	fi
	aheadcheck_make "$(checked_arch)" "$1"
}

# prepare_broken DIR SOURCE NAME EDIT: after that, build DIR/NAME/aheadcheck with sed's EDIT to SOURCE
prepare_broken() {
	local broken=$1/$3 source=$TOP/$2
	mkdir "$broken"
	cp -Rp "${source%/*}"/* "$1"/*.o "$1/include" "$broken"
	sed "$4" "$source" >"$broken/${source##*/}"
	! cmp -s "$source" "$broken/${source##*/}" || die "the edit '$4' no longer fits $2"
	aheadcheck_make "$(checked_arch)" "$broken" INTERPRETER="$broken"
}

# prepare_fuzzer DIR ARCH LIBC: DIR/ARCH gets the fuzzer, and pieces of LIBC's code to start from
prepare_fuzzer() {
	local i
	need clang:clang /usr/lib/llvm-14/lib/clang/14.0.6/lib/linux:libclang-rt-14-dev
	aheadcheck_make "$2" "$1/$2" "$1/$2/fuzz"
	mkdir "$1/$2/seeds"
	for ((i = 0; i < 200; i++)); do
		dd if="$3" of="$1/$2/seeds/$i" bs=512 skip=$((400 + i * 11)) count=1 status=none
	done
}

# prepare_fuzzers DIR, on an x86-64 host
prepare_fuzzers() {
	local arm64_libc=/usr/aarch64-linux-gnu/lib/libc.so.6
	need $arm64_libc:libc6-arm64-cross
	prepare_fuzzer "$1" x86_64 "$(gcc -print-file-name=libc.so.6)"
	prepare_fuzzer "$1" arm64 $arm64_libc
}
