# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"
PATH=/opt/perf/bin:$PATH

for test in script_clock_branches record_branch_history record_clock_lbr; do
	check "$test" "/opt/perf/libexec/perf-core/tests/shell/$test.sh"
done
ktap_done
