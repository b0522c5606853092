# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

# profile BITS OPTION...: sets $samples, and $entries to the user frames and branches in them
profile() {
	local task=./task$1 sum
	sum=$(perf record -q -N -B --no-bpf-event -o perf.data -e cpu-clock:u -F 1000 "${@:2}" -- "$task")
	[[ $? == 0 && $sum == "$want" ]] || { echo "$task failed, or gave '$sum' for $want"; return 1; }
	perf report -D -i perf.data >dump || return
	samples=$(grep -c PERF_RECORD_SAMPLE dump)
	entries=$(grep -cE '^\.{5} +[0-9]+: 0' dump)
	echo "$task: $sum, $samples samples, $entries entries"
	((samples > 100))
}

unharmed() {
	profile 31 "$@" && ((entries == 0))
}

# The same source in 64 bits shows that entries would have been counted.
seen() {
	profile 64 "$@" && ((entries > 2 * samples))
}

want=$(./task31)
check "the task computes the same in 31 and 64 bits" test "${want:-nothing}" = "$(./task64)"
for mode in 0 1 2; do
	echo "$mode" >/proc/sys/kernel/unwind_user_scan
	check "31 bits: call chains, in scan mode $mode" unharmed -g
done
check "31 bits: branches" unharmed -b
check "31 bits: typed branches" unharmed -j any_call,save_type,u
check "31 bits: call stacks" unharmed --call-graph lbr
check "64 bits: call chains" seen -g
check "64 bits: branches" seen -b
check "64 bits: call stacks" seen --call-graph lbr
ktap_done
