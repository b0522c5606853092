# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 # shared with the lab and the suites
# What the look-ahead's suites share: the builds, the real programs and the fuzzer.

AHEADCHECK=$TOP/tools/aheadcheck
PROGRAMS=(sqlite3 python3 xz cc1plus)

# prepare_aheadcheck DIR, for a suite's prepare()
prepare_aheadcheck() {
	[[ $(uname -m) == x86_64 ]] || return 0
	need gcc:gcc g++:g++ make:make sqlite3:sqlite3 /usr/bin/python3:python3 xz:xz-utils
	make -s -C "$AHEADCHECK" CC=gcc O="$1"
	g++ -E -o "$1/work.ii" "$TOP/scripts/workloads/work.cc"
}

prepare_fuzzer() {
	[[ $(uname -m) == x86_64 ]] || return 0
	need clang:clang /usr/lib/llvm-14/lib/clang/14.0.6/lib/linux:libclang-rt-14-dev
	make -s -C "$AHEADCHECK" O="$1" "$1"/{core-test,fuzz}
}

needs_x86_64() {
	[[ $(uname -m) != x86_64 ]] || return 0
	ktap_test_skip "an x86-64 host"
	ktap_done
}

# with_program NAME CMD...: run CMD with that program's command line as further arguments
with_program() {
	local work=$TOP/scripts/workloads
	case $1 in
	sqlite3) "${@:2}" sqlite3 -init /dev/null :memory: ".read '$work/queries.sql'" ;;
	python3) "${@:2}" /usr/bin/python3 -I -c \
		'import runpy, sys; [runpy.run_path(sys.argv[1]) for _ in range(100)]' "$work/work.py" ;;
	xz) "${@:2}" xz -T1 -c /usr/bin/bash ;;
	cc1plus) "${@:2}" "$(g++ -print-prog-name=cc1plus)" -quiet -O2 -fpreprocessed work.ii -o - ;;
	esac
}

# fuzz RUNS: starts from pieces of the C library's code
fuzz() {
	local i libc
	libc=$(gcc -print-file-name=libc.so.6)
	mkdir seeds
	for ((i = 0; i < 200; i++)); do
		dd if="$libc" of="seeds/$i" bs=512 skip=$((400 + i * 11)) count=1 status=none
	done
	./fuzz -seed=1 -runs="$1" -max_len=1024 -verbosity=0 seeds 2>&1 | sed "/^######/,/^######/d"
}
