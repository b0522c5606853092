# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The kernel tree's libbpf, built with $CC.

compile_libbpf() {
	make -C "$1" -j"$JOBS" OUTPUT="$2/" CROSS_COMPILE="${CC%gcc}" EXTRA_CFLAGS=-O0 \
		"$2/libbpf.a"
}

# Sets $libbpf_src, and $libbpf to the directory of the library and its generated headers.
open_libbpf() {
	need make:make python3:python3
	# shellcheck disable=SC2154 # the lab sets $flavour
	libbpf_src=$(if [[ $flavour == stock ]]; then stock_tree; else source_tree; fi)/tools/lib/bpf
	libbpf=$CACHE/libbpf/$(cat "$libbpf_src"/*.[ch] | digest "$CC")
	cached "$libbpf" "building libbpf with $CC" compile_libbpf "$libbpf_src"
}

# link_with_libbpf PROGRAM SOURCE
link_with_libbpf() {
	open_libbpf
	"$CC" -Wall -Wextra -Werror -Wno-unused-parameter \
		-I"$libbpf_src"/../../{lib,include,include/uapi} -o "$1" "$2" "$libbpf/libbpf.a" -lelf -lz
}
