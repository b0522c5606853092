#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# For tests of the branch stacks that the software clocks record

dir=$(mktemp -d /tmp/__perf_test.clock_branches.XXXXX)
trap 'rm -rf "$dir"' EXIT
err=0

fail() {
	echo "Fail: $*"
	err=1
}

finish() {
	exit $err
}

# record NAME OPTION...: a tenth of a second in bash, the C library, the vDSO and the kernel
record() {
	# On s390, setarch puts the libraries at higher addresses than the kernel's.
	# shellcheck disable=SC2016 # the workload expands it
	perf record -q -B -N --no-bpf-event -c 500000 -o "$dir/$1" "${@:2}" -- \
		setarch "$(uname -m)" -R bash -c '
		end=$((${EPOCHREALTIME/[.,]} + 100000))
		while ((${EPOCHREALTIME/[.,]} < end)); do : >/dev/null; done'
}

# run COMMAND NAME OPTION...: perf COMMAND on a recording, into $dir/out and $dir/log
run() {
	perf "$1" -i "$dir/$2" "${@:3}" >"$dir/out" 2>"$dir/log" || fail "perf $*"
}

if [ "$(id -u)" != 0 ]; then
	echo "Skip: samples in the kernel need root"
	exit 2
fi
if ! perf record -B -N --no-bpf-event -o /dev/null -e task-clock:u -b true >/dev/null 2>&1; then
	echo "Skip: the software clock has no branch stacks"
	exit 2
fi
