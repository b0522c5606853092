# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# What a user stack costs on s390, in guest instructions and in bytes.

arches=(s390x)
tier=bench
options=(--icount)

prepare() {
	local from=$TOP/scripts/suites/stacks lib=$TOP/selftests/perf_events/lib
	"$CC" -O2 -Wall -Wextra -Werror -I"$lib" -o "$1/cost" "$from/scan-bench/cost.c" "$lib/sampler.c"
	"$CC" -O2 -Wall -Wextra -Werror -mbackchain -o "$1/frames" "$from/scan-bench/frames.c"
	cp "$TOP/scripts/workloads/queries.sql" "$1"
	cp "$from/scan-bench/run.sh" "$1"
}
