# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=/dev/null
source "$KTAP_HELPERS"
PATH=/opt/perf/bin:$PATH
tests=/opt/perf/libexec/perf-core/tests/shell

# method_of_g SCAN: prints what -g stands for with kernel.unwind_user_scan at SCAN
method_of_g() {
	echo "$1" >/proc/sys/kernel/unwind_user_scan &&
		perf record -v -g --dry-run 2>&1 | sed -n 's/^callchain: type //p'
}

check "there is a sampler" test -d /sys/bus/event_source/devices/cpum_sf
check "call graph terms and exclusions" "$tests/record_callgraph_terms.sh"
# To the older tools, -g always means fp.
if [[ $LAB_VERSION == 7.3 ]]; then
	check "-g is dwarf with the back chain alone" test "$(method_of_g 0)" = DWARF
	check "-g is dwarf with only some frames exact" test "$(method_of_g 1)" = DWARF
fi
check "-g is fp with exact stacks" test "$(method_of_g 2)" = FP
check "call graphs on s390" "$tests/record_callgraph_s390.sh"
ktap_done
