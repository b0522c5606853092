# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=/dev/null
source "$KTAP_HELPERS"

record() {
	perf record -N --no-bpf-event -e cycles -F 1000 -g --kernel-callchains -o perf.data -- \
		dd if=/dev/zero of=/dev/null bs=1M count=1000 status=none &&
		perf evlist -i perf.data | grep -x cycles
}

# In a folded call graph, a line that starts with a share is a chain.
report() {
	perf report -i perf.data --stdio --no-children -s sym -g folded,0,callee >report.txt &&
		grep -m 3 -E '^[0-9.]+% [a-z_]+$' report.txt &&
		! grep ';' report.txt
}

kselftests perf_events/cpum_sf
subtest diag_test /opt/selftests/perf_events/cpum_sf/diag_test
check "unmodified perf records cycles with kernel call chains" record
check "it reports chains of one kernel function" report
check "stackcheck accepts the recording" stackcheck check perf.data
ktap_done
