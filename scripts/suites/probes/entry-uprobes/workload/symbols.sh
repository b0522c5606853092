# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Entry points according to binutils.

# global_entry FILE FUNCTION: as an offset in the file
global_entry() {
	powerpc64le-linux-gnu-objdump -dF "$1" |
		sed -En "s/^[0-9a-f]+ <$2(@@Base)?> \(File Offset: (0x[0-9a-f]+)\):$/\2/p"
}

# prologue_size FILE FUNCTION: the distance to the local entry
prologue_size() {
	readelf -Ws "$1" | awk -v name="$2" '
		$NF == name { size = match($0, /<localentry>: /) ? substr($0, RSTART + RLENGTH) + 0 : 0 }
		END { print (size > 1 ? size : 0) }'
}
