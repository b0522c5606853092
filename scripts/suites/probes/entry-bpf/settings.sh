# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=/dev/null disable=SC2034 # the lab reads the settings
# A BPF program, attached by name through libbpf, against the true number of calls.

arches=(ppc64le)
options=(--cpu power10 --cpus 1)

prepare() {
	need clang:clang
	source "$SUITE/libbpf.sh"
	source "$SUITE/../entry-uprobes/workload/build.sh"
	build_library "$1/builds/library" -O2
	build_library "$1/builds/stripped" -O2 -s
	build_library "$1/builds/pcrel" -O2 -mcpu=power10 -mpcrel
	build_program "$1/builds/program" -O2
	link_with_libbpf "$1/count" "$SUITE/count.c"
	# shellcheck disable=SC2154 # open_libbpf set them
	clang --target=bpfel -O2 -g -Wall -Werror -nostdinc -I"$libbpf_src/.." -I"$libbpf" \
		-I"$SYSROOT"/usr/include{,/"$TRIPLET"} \
		-c -o "$1/count.bpf.o" "$SUITE/count.bpf.c"
}
