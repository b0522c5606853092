#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"

lib=debian/usr/lib/s390x-linux-gnu

# fails STATUS PATTERN ARGUMENT...
fails() {
	local said
	said=$(./scancheck "${@:3}" 2>&1)
	(($? == $1)) && grep -E "$2" <<<"$said"
}

# Frames of 160 bytes become twice as large as .eh_frame says.
notices_one_small_file() {
	LC_ALL=C sed 's/\xe3\xf0\xff\x60\xff\x71/\xe3\xf0\xfe\xc0\xff\x71/g
		s/\xeb\xef\xf1\x10\x00\x04/\xeb\xef\xf1\xb0\x00\x04/g' \
		debian/usr/bin/xz >damaged
	fails 1 '^all |damaged: .* addresses are wrong' -w 1 "$lib/libsqlite3.so.0" damaged \
		debian/usr/bin/bash | tee said &&
		grep -q damaged: said && awk '$1 == "all" { exit !($4 + 0 < 1) }' said
}

amends_only_on_evidence() {
	local address label
	./scancheck -l amendments >listed 2>&1
	s390x-linux-gnu-nm amendments | grep -E ' (right|wrong)_' >labels || return
	while read -r address _ label; do
		awk -v at="$(printf %#x "0x$address")" -v label="$label" '
			$2 == at { verdict = $3 }
			END {
				verdict = verdict ? verdict : "right"
				print label, "is", verdict
				exit (label ~ /^right/) != (verdict == "right")
			}' listed || return
	done <labels
}

fuzz() {
	local i
	mkdir seeds
	printf '\0\0\0\0\a\377' >seeds/branch-at-address-0
	for ((i = 0; i < 200; i++)); do
		dd if="$lib/libc.so.6" of="seeds/$i" bs=512 skip=$((400 + i * 11)) count=1 status=none
	done
	./fuzz -seed=1 -runs=20000 -max_len=1024 -verbosity=0 seeds 2>&1 | sed "/^######/,/^######/d"
}

ktap_print_header
check "each of six Debian binaries is within its limits" ./scancheck -a 2 \
	"$lib"/{libc.so.6,libstdc++.so.6,libsqlite3.so.0,liblzma.so.5} debian/usr/bin/{bash,python3.11}
check "xz, whose main() runs on into _start: 99.5% right" ./scancheck -r 99.5 debian/usr/bin/xz
check "one small bad file fails among large good ones" notices_one_small_file
check "a table is amended only where the code shows the need" amends_only_on_evidence
check "wrong addresses have a limit" fails 1 ' addresses are wrong, and at most 0 may' amendments
check "wrong return addresses have a limit too" fails 1 'return addresses are wrong' amendments
check "amendments have a limit" fails 1 'are amended' -a 0.1 debian/usr/bin/xz
check "code with no table has a limit" fails 1 '20 of .* are left out' amendments
check "a foreign file is refused" fails 2 "not an s390x ELF file" /bin/sh
head -c 100000 debian/usr/bin/bash >short
check "a truncated file is refused" fails 2 truncated short
check "a stale link does not make V8's frames HotSpot's" ./stale v8
check "a scan that is cut short leaves no false rule" ./stale budget
check "the end of Go's preemption is no tail call" ./stale preempted
check "nor is Go's recovery from a panic" ./stale recovered
check "fuzzing" fuzz
ktap_done
