# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# A clock's tick that falls due while its task leaves the CPU is not the program's.
# A stock kernel fails on s390x. On ppc64le its late tick strikes before user space is reached.

options=(--icount)

prepare() {
	local lib=$TOP/selftests/perf_events/lib
	"$CC" -O2 -Wall -Wextra -Werror -I"$lib" -o "$1/naps" "$1/naps.c" "$lib/sampler.c"
}
