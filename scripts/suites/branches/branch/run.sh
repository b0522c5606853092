# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

kunit() {
	dmesg --clear
	insmod /opt/modules/sw_branch_test.ko &&
		dmesg --notime | sed -n '/# Subtest/d; s/^    //p'
}

DEPTH=/proc/sys/kernel/perf_sw_branch_depth
SECOND_CPU=/sys/devices/system/cpu/cpu1/online

# run_alone COLLECTION:PROGRAM: with nothing beside it, not even a reader of its output
run_alone() {
	local status=0
	"/opt/selftests/${1/://}" >/tmp/kselftest.log 2>&1 || status=$?
	cat /tmp/kselftest.log
	return $status
}

# The emulator's CPUs take turns. While anything is busy on one, the other's clock ticks and its
# program stands still. So only the programs that need a second CPU get one.
run_on_its_cpus() {
	local status=0
	case ${1#*:} in
	judge_test | open_test) run_kselftest "$1" ;;
	breakpoint_test | migration_test | race_test | transparent_test) run_alone "$1" ;;
	*)
		echo 0 >$SECOND_CPU && run_alone "$1" || status=$?
		echo 1 >$SECOND_CPU && return $status
		;;
	esac
}

# becomes VALUE: the depth does, within five seconds
becomes() {
	for _ in {1..500}; do
		(($(<$DEPTH) == $1)) && return
		sleep 0.01
	done
	false
}

# The harness runs each test in a child and a grandchild. The watcher leads a session of its own.
restores_when_killed() {
	local stat fields pids=()
	echo 5 >$DEPTH
	/opt/selftests/perf_events/branch_stack/transparent_test >/dev/null 2>&1 &
	becomes 16 || return
	for stat in /proc/[0-9]*/stat; do
		read -ra fields 2>/dev/null <"$stat" || continue
		[[ ${fields[1]} != "(transparent_tes)" ]] || ((fields[0] == fields[5])) ||
			pids+=("${fields[0]}")
	done
	kill -KILL "${pids[@]}"
	becomes 5
}

check "the depth is 16 by default" grep -x 16 $DEPTH
subtest kunit kunit
case $(uname -m) in
s390x | ppc64le)
	check "kprobes cannot recurse through the trap hooks" \
		grep -E 'sw_branch_selftest_(event|trace)' /sys/kernel/debug/kprobes/blacklist
	;;
x86_64 | aarch64)
	kselftests perf_events/look_ahead run_on_its_cpus
	;;
esac
# Debian's default of 3 would skip the test of an unprivileged user.
echo 2 >/proc/sys/kernel/perf_event_paranoid
kselftests perf_events/branch_stack run_on_its_cpus
subtest hotplug_test /opt/selftests/perf_events/branch_stack/hotplug_test
check "a test that is killed leaves no sysctl changed" restores_when_killed
ktap_done
