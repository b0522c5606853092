# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=/dev/null disable=SC2034,SC2317 # check and common.sh use these
# What the check does when things go wrong. It is given parts that misbehave on purpose.
source "$KTAP_HELPERS"
source ./common.sh

SYSCTLS=/proc/sys/kernel
MEDDLE="echo 3 >$SYSCTLS/perf_sw_branch_depth; echo -1 >$SYSCTLS/perf_event_paranoid
	mkdir /sys/kernel/tracing/instances/unwind_scan; touch /tmp/litter; setsid sleep 9999 &"

# add_part NAME GROUP SECONDS COMMANDS
add_part() {
	printf '%s\t%s\tseries\t%s\tMisbehaves.\n' "${@:1:3}" >>"$TOP/root/machine/parts"
	mkdir "$TOP/root/suites/$1"
	printf '%s\n' "source \$KTAP_HELPERS" "$4" ktap_done >"$TOP/root/suites/$1/run.sh"
}

add_parts() {
	add_part defaults mock 60 "check depth grep -x 16 $SYSCTLS/perf_sw_branch_depth"
	add_part fails mock 60 "$MEDDLE check fine true; check broken false"
	add_part silent mock 60 "exit 0"
	add_part hangs mock 3 "$MEDDLE check fine true; sleep 9999"
	add_part after mock 60 "check depth grep -x 16 $SYSCTLS/perf_sw_branch_depth"
	add_part skips mock 60 "check fine true; ktap_test_skip absent"
	add_part model mock 60 "check fine true; echo \"ok 2 steered # SKIP Needs the model's switches\"
		echo 1..2; exit"
	# At the level for debugging, which the console and so the lab do not see
	add_part warns mock 60 "echo '<7>WARNING: a test of machine-check' >/dev/kmsg; check fine true"
	add_part waits disruptive 9999 "$MEDDLE echo 0 >/sys/devices/system/cpu/cpu1/online
		echo '# ready'; while :; do :; done"
	add_part last disruptive 60 "check fine true"
}

failures() {
	gives 1 --only defaults,fails,silent,hangs,after && says '^FAILED' &&
		reports '^  failed +fails: broken' '^  passed +fails: fine' 'silent: the run: no test ran' \
			'hangs: the run: .*no end after 3 s' '^  passed +after: depth'
}

own_settings() {
	echo 5 >$SYSCTLS/perf_sw_branch_depth
	gives 0 --only defaults && says 'perf_sw_branch_depth is 16, where it is now 5' &&
		says '^PASSED in the parts that were chosen' && reports '^  perf_sw_branch_depth: 5$'
	local status=$?
	echo 16 >$SYSCTLS/perf_sw_branch_depth
	return $status
}

# A test for the model is excused only where there is no model.
skips() {
	local verdict='n/a'
	[[ ! -d /sys/kernel/debug/s390/cpum_sf_model ]] || verdict=skipped
	gives 4 --only skips,model && says '^NOT PROVEN' &&
		reports '^  skipped +skips: absent' "^  $verdict +model: steered"
}

kernel_warning() {
	gives 1 --disruptive --only warns,last && says 'because the kernel warned during warns' &&
		reports 'WARNING: a test of machine-check' 'last: the check ended before it'
}

# interrupted SIGNAL: sent as a terminal would, to the whole job. A second check tries meanwhile.
interrupted() {
	local pid number
	number=$(kill -l "$1")
	state >before
	rm -f "$REPORTS"/*
	set -m
	start --disruptive --only waits,last >said 2>&1 &
	pid=$!
	set +m
	until grep -qs '# ready' "$REPORTS"/*; do
		kill -0 $pid || { cat said; return 1; }
		sleep 0.2
	done
	"$TOP/machine-check" --only defaults --report second >/dev/null 2>refusal
	if [[ $1 == TERM ]]; then kill -TERM $pid; else kill "-$1" -- -$pid; fi
	wait $pid
	ended $((128 + number)) $? && grep 'another machine-check is running' refusal &&
		reports "NOT PROVEN: .*interrupted by SIG$1" 'last: the check ended before it'
}

# hiding DIRECTORY STATUS OPTION...: as "gives", on a machine where the directory is empty
hiding() {
	# shellcheck disable=SC2016 # the inner shell expands it
	local through=(unshare --mount sh -c 'busybox mount -t tmpfs none "$0" && exec "$@"' "$1")
	gives "${@:2}"
}

unpatched() {
	hiding $SYSCTLS 4 --without benchmarks && says 'This kernel seems to be unpatched' &&
		reports 'branch_stack: the kernel seems to be unpatched' 'NOT PROVEN' &&
		! reports '^== Output' >/dev/null
}

no_sampler() {
	hiding /sys/bus/event_source/devices 4 --only cpum_sf && says 'cpum_sf: there is no cpum_sf'
}

unprivileged() {
	local through=(setpriv --reuid 65534 --regid 65534 --clear-groups)
	gives 4 && reports 'branch_stack: it needs root' 'NOT PROVEN'
}

# refuses MESSAGE OPTION...
refuses() {
	gives 125 "${@:2}" && says "$1" && no_report
}

bad_input() {
	echo precious >kept
	refuses "no part or group 'selftest'" --only selftest &&
		refuses 'nothing to run' --only disruptive &&
		refuses "unexpected argument '--quick'" --quick &&
		refuses '--report needs a value' --report &&
		refuses 'cannot write the report' --report /none/report &&
		refuses 'kept exists' --report "$PWD/kept" && grep -x precious kept
}

check "the tarball unpacks" unpack
add_parts
check "a failing, silent or hanging test fails the check, and leaves nothing" failures
check "tests get the default settings, and the machine gets its own back" own_settings
check "a skip is not a pass" skips
check "a kernel warning ends the check" kernel_warning
check "Ctrl-C leaves the machine as it was" interrupted INT
check "so does SIGTERM" interrupted TERM
check "so does a hang-up" interrupted HUP
check "a kernel without the series' sysctls is called unpatched, and left alone" unpatched
[[ ! -d $TOP/root/suites/cpum_sf ]] || check "a missing sampler is named" no_sampler
check "without root, it says what needs root" unprivileged
check "bad input is refused" bad_input
ktap_done
