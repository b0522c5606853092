# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The s390 scanner: its selftests, its instruction table, and its worst case.

arches=(s390x)
options=(--with selftests --icount)

prepare() {
	local lib=$TOP/selftests/perf_events/lib
	make -s -C "$TOP/tools/scancheck" CC="$CC" O="$1" "$1/opcodes"
	"$CC" -O2 -Wall -Wextra -Werror -I"$lib" -o "$1/worst" "$1"/{worst.c,touch.S} "$lib/sampler.c"
}
