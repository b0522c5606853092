# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# How late another user's call chains make a real-time task, in counted time. The target is 1 ms.

tier=bench
options=(--icount)

prepare() {
	local lib=$TOP/selftests/perf_events/lib
	"$CC" -O2 -Wall -Wextra -Werror -I"$lib" -o "$1/wake" "$SUITE/wake.c" "$lib/sampler.c"
	"$CC" -O2 -shared -fPIC -o "$1/deep.so" "$SUITE/../stack-cases/cases/deep-library.c"
}
