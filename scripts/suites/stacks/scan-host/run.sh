#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"

lib=debian/usr/lib/s390x-linux-gnu

# A return that lands two bytes further down the stack than .eh_frame says.
notices_damage() {
	LC_ALL=C sed 's/\xeb\xef\xf1\x10\x00\x04/\xeb\xef\xf1\x12\x00\x04/g' debian/usr/bin/bash >damaged
	./scancheck -s 29 damaged
	(($? == 1))
}

refuses() {
	local said
	said=$(./scancheck "$1" 2>&1)
	(($? == 2)) && grep "$2" <<<"$said"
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
check "every 5th instruction of Debian's code: 99% right, 0.01% wrong" ./scancheck -s 5 \
	"$lib"/{libc.so.6,libstdc++.so.6,libsqlite3.so.0,liblzma.so.5} debian/usr/bin/{bash,python3.11}
check "xz, whose main() runs on into _start: 99.5% right" ./scancheck -r 99.5 debian/usr/bin/xz
check "the comparison notices code that disagrees with .eh_frame" notices_damage
check "a foreign file is refused" refuses /bin/sh "not an s390x ELF file"
head -c 100000 debian/usr/bin/bash >short
check "a truncated file is refused" refuses short truncated
check "fuzzing" fuzz
ktap_done
