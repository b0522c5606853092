# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# perf's "Thread stack" suite on the host, under ASan and UBSan, with a line coverage gate.

arches=(host)

prepare() {
	local tools perf flags
	need gcc:gcc gcov:gcc
	tools=$(source_tree)/tools
	perf=$tools/perf
	flags=(-std=gnu11 -g -fno-strict-aliasing -funsigned-char
		-Wall -Wextra -Wno-unused-parameter -Wno-type-limits -Werror
		"-fsanitize=address,undefined" -fno-sanitize-recover=all
		-D_GNU_SOURCE -DHAVE_SCHED_GETCPU_SUPPORT -DHAVE_SCANDIRAT_SUPPORT
		-I"$perf"{/util/include,/util,}
		-I"$tools"/{include,include/uapi,lib,lib/perf/include}
		-I"$tools/arch/$(uname -m | sed 's/x86_64/x86/; s/aarch64/arm64/')/include")
	gcc "${flags[@]}" --coverage -c -o "$1/thread-stack.o" "$perf/util/thread-stack.c"
	gcc "${flags[@]}" -o "$1/driver" "$1"/{driver.c,thread-stack.o} \
		"$perf"/tests/thread-stack{,-random,-trace}.c "$perf/util/call-path.c" \
		"$tools"/lib/{rbtree,vsprintf,zalloc}.c -lgcov
}
