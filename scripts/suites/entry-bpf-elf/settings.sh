# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=/dev/null disable=SC2034 # the lab reads the settings
# libbpf finds a local entry point by the file's own header, whatever machine it runs on.

arches=(host)

prepare() {
	local cc=(powerpc64le-linux-gnu-gcc -shared -nostdlib "$SUITE/distances.S")
	need gcc:gcc "${cc[0]}:gcc-powerpc64le-linux-gnu" /usr/include/gelf.h:libelf-dev
	source "$SUITE/../entry-bpf/libbpf.sh"
	link_with_libbpf "$1/resolve" "$SUITE/resolve.c"
	"${cc[@]}" -o "$1/little-endian"
	"${cc[@]}" -mbig-endian -mabi=elfv2 -o "$1/big-endian"
	cp "$SUITE/../entry-uprobes/workload/symbols.sh" "$1"
}
