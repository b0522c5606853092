#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"

lib=debian/usr/lib/powerpc64le-linux-gnu

# fails STATUS TEXT ARG...
fails() {
	./walkcheck "${@:3}" >log 2>&1
	(($? == $1)) && grep -E "$2" log
}

fuzz() (
	set -o pipefail
	mkdir seeds
	for ((i = 0; i < 200; i++)); do
		dd if="$lib/libc.so.6" of="seeds/$i" bs=512 skip=$((400 + i * 11)) count=1 status=none
	done
	./fuzz -seed=1 -runs=20000 -max_len=1024 -verbosity=0 seeds 2>&1 | sed "/^######/,/^######/d"
)

ktap_print_header
for file in "$lib"/{libc.so.6,ld64.so.2,libgcc_s.so.1,libstdc++.so.6,libsqlite3.so.0} \
	debian/usr/bin/{bash,python3.11} small unoptimised power10 profiled; do
	check "${file##*/}: none wrong, and at most 0.1% short" ./walkcheck -s 0.1 "$file"
done
# glibc is left out, because its calls to the vDSO have no frame, and the kernel makes none like them.
for file in "$lib"/{libsqlite3.so.0,libstdc++.so.6,libzstd.so.1,libgcrypt.so.20} \
	debian/usr/bin/{bash,python3.11} small unoptimised power10; do
	check "${file##*/}, as kernel code: none wrong, and at most 0.1% left out" \
		./walkcheck -k -s 0.1 "$file"
done
check "a wrong caller in kernel code is noticed" fails 1 ' [1-9] wrong' -k misleading
check "a wrong caller is noticed" fails 1 ' [1-9] wrong' misleading
check "short stacks have a limit" fails 1 ' 0 wrong' -s 0 "$lib/libc.so.6"
check "a foreign file is refused" fails 2 /bin/sh /bin/sh
check "fuzzing" fuzz
ktap_done
