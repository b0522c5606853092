# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 # shared with the lab
# What a user stack costs on s390: in bytes, and in instructions under --icount or else in time.

arches=(s390x)
tier=bench
options=(--icount)

prepare() {
	local from=$TOP/scripts/suites/stacks lib=$TOP/selftests/perf_events/lib name
	for name in cost cold; do
		"$CC" -O2 -Wall -Wextra -Werror -I"$lib" ${icount:+-DNS_PER_INSN=8} -o "$1/$name" \
			"$from/scan-bench/$name.c" "$lib/sampler.c"
	done
	"$CC" -O2 -Wall -Wextra -Werror -mbackchain -o "$1/frames" "$from/scan-bench/frames.c"
	cp "$TOP/scripts/workloads/queries.sql" "$1"
	cp "$from/scan-bench/run.sh" "$1"
}
