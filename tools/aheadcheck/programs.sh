# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the suites use it
# What the look-ahead's suites run, from the directory that prepare.sh has filled.

PROGRAMS=(sqlite3 python3 xz cc1plus)

needs_x86_64() {
	[[ $(uname -m) != x86_64 ]] || return 0
	ktap_test_skip "an x86-64 host"
	ktap_done
}

# with_program NAME CMD...: run CMD with that program's command line as further arguments
with_program() {
	case $1 in
	sqlite3) "${@:2}" sqlite3 -init /dev/null :memory: ".read queries.sql" ;;
	python3) "${@:2}" /usr/bin/python3 -I -c \
		'import runpy; [runpy.run_path("work.py") for _ in range(100)]' ;;
	xz) "${@:2}" xz -T1 -c /usr/bin/bash ;;
	cc1plus)
		g++ -E -o work.ii work.cc &&
			"${@:2}" "$(g++ -print-prog-name=cc1plus)" -quiet -O2 -fpreprocessed work.ii -o -
		;;
	esac
}

# The tool ends at the first difference, so these counts are not reached.
IN_A_PROGRAM=(compare 1000000 xz -T1 -c /usr/bin/bash)
AT_RANDOM=(random 1000000 1)

# catches NAME PATTERN ARG...: the tool with that broken interpreter finds PATTERN wrong
catches() {
	"$1/aheadcheck" "${@:3}" >log
	(($? == 1)) && grep -E "^mismatch .*: $2" log
}

# fuzz ARCH RUNS
fuzz() {
	"$1/fuzz" -seed=1 -runs="$2" -max_len=1024 -verbosity=0 -print_funcs=0 "$1/seeds" 2>&1 |
		sed "/^######/,/^######/d"
}
