# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

kunit() {
	dmesg --clear
	insmod /opt/modules/sw_branch_test.ko &&
		dmesg --notime | sed -n '/# Subtest/d; s/^    //p'
}

check "the depth is 16 by default" grep -x 16 /proc/sys/kernel/perf_sw_branch_depth
subtest kunit kunit
check "kprobes cannot recurse through the trap hooks" \
	grep -E 'sw_branch_selftest_(event|trace)' /sys/kernel/debug/kprobes/blacklist
kselftests perf_events/branch_stack
ktap_done
