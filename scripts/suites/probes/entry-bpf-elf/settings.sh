# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=/dev/null disable=SC2034 # the lab reads the settings
# libbpf finds a local entry point by the file's own header, whatever machine it runs on.

arches=(host)
# In 6.1 the look-up is private to libbpf.c.
versions=(7.3 6.12)

prepare() {
	local cc=(powerpc64le-linux-gnu-gcc -shared -nostdlib)
	need gcc:gcc "${cc[0]}:gcc-powerpc64le-linux-gnu" /usr/include/gelf.h:libelf-dev
	source "$SUITE/../entry-bpf/libbpf.sh"
	link_with_libbpf "$1/resolve" "$SUITE/resolve.c"
	"${cc[@]}" -o "$1/little-endian" "$SUITE/distances.S"
	"${cc[@]}" -o "$1/big-endian" "$SUITE/distances.S" -mbig-endian -mabi=elfv2
	"${cc[@]}" -o "$1/stripped" "$SUITE/distances.S" -s
	"${cc[@]}" -o "$1/importer" "$SUITE/importer.S" "$1/little-endian"
	"${cc[@]}" -o "$1/stripped-importer" "$SUITE/importer.S" "$1/little-endian" -s
	cp "$SUITE/../entry-uprobes/workload/symbols.sh" "$1"
}
