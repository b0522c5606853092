#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"
source symbols.sh

# resolves FILE FUNCTION OFFSET
resolves() {
	diff <(printf '%s\n' "$3" "$3" "$3") <(./resolve "$1" "$2")
}

# ignores_st_other HEADER-OFFSET BYTE: once this byte of the ELF header has been changed
ignores_st_other() {
	cp little-endian changed
	printf %b "$2" | dd of=changed bs=1 seek="$1" conv=notrunc status=none
	resolves changed entry_8 $(($(global_entry little-endian entry_8)))
}

ktap_print_header
for file in little-endian big-endian; do
	for distance in 0 1 4 8 16 32 64; do
		# 1 is no distance: it marks a function that does not preserve r2.
		check "$file, .localentry $distance" resolves $file entry_$distance \
			$(($(global_entry $file entry_$distance) + (distance == 1 ? 0 : distance)))
	done
done
E_MACHINE=18 E_FLAGS=48
check "ELFv1 has no local entry" ignores_st_other $E_FLAGS '\x01'
check "AArch64 has no local entry" ignores_st_other $E_MACHINE '\xb7'
check "a stripped file" resolves stripped entry_8 $(($(global_entry little-endian entry_8) + 8))
for file in importer stripped-importer; do
	for function in entry_0 entry_8; do
		check "$file does not define $function" resolves $file $function none
	done
done
ktap_done
