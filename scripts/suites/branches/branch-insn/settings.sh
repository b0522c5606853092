# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 # shared with the lab
# On the host, perf agrees with objdump on each instruction's length, and on which always branch.

arches=(host)

disassemble() {
	load_arch
	need_compiler
	"${cross}gcc" -c -o "$1/$arch.o" "$1/$arch.S"
	"${cross}objdump" -dw --insn-width=8 "$1/$arch.o" "/usr/$TRIPLET/lib/libc.so.6" >"$1/$arch.txt"
}

prepare() {
	local tools arch
	need gcc:gcc
	tools=$(source_tree)/tools
	gcc -O1 -D_GNU_SOURCE -Wall -Wextra -Wno-unused-parameter -Werror "-fsanitize=address,undefined" \
		-fno-sanitize-recover=all -I"$tools"/{perf/util,include,lib/perf/include} \
		-o "$1/driver" "$1/driver.c" "$tools"/{perf/util/insn-outline.c,lib/vsprintf.c}
	for arch in s390x ppc64le; do
		(disassemble "$1")
	done
}
