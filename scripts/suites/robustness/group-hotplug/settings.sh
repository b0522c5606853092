# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# An event cannot join a group whose CPU has been offline. "--variant debug" shows what it would do.

prepare() {
	local lib=$TOP/selftests/perf_events/lib
	"$CC" -O2 -D_GNU_SOURCE -Wall -Wextra -Werror -I"$lib" -o "$1/join" "$SUITE/join.c" \
		"$lib/sampler.c"
}
