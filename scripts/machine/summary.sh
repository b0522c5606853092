# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # shared with the rest of machine-check
# The last sections of the report: each result, the costs, what was left out, and the verdict.

# These tests steer the model from debugfs. They have no meaning where the hardware samples.
FOR_THE_MODEL="Needs the model's switches"

results=() costs=() failures=() gaps=() omitted=()
passed=0

# take_result PART OUTCOME NAME DETAIL
take_result() {
	local test="$1: $3" outcome=$2
	if [[ $outcome == skipped && $4 == "$FOR_THE_MODEL"* ]] && ! sampler_is_model; then
		outcome=n/a
	fi
	case $outcome in
	says) [[ ${group[$1]} != benchmarks ]] || costs+=("$test: $4"); return ;;
	passed) passed=$((passed + 1)) ;;
	n/a) omitted+=("$test: it is for the sampler's model, and this is the hardware") ;;
	skipped) gaps+=("$test: ${4:-it skipped itself}") ;;
	*) failures+=("$test: $4") ;;
	esac
	results+=("$(printf '%-8s' "$outcome")$test")
}

collect() {
	local part outcome name detail verdicts
	if ((${#seconds[@]})); then
		verdicts=$(inside python3 -O /machine/verdicts.py <"$report") ||
			failures+=("the tests' output could not be judged")
		while IFS=$'\t' read -r part outcome name detail; do
			[[ ! $part ]] || take_result "$part" "$outcome" "$name" "$detail"
		done < <(printf '%s\n' "$verdicts")
	fi
	for part in "${parts[@]}"; do
		if [[ ${unasked[$part]:-} ]]; then
			omitted+=("$part: ${unasked[$part]}")
		elif [[ ! ${seconds[$part]:-} ]]; then
			gaps+=("$part: ${unable[$part]:-the check ended before it}")
		fi
	done
}

# list HEADING ITEM...: prints nothing for no items
list() {
	(($# == 1)) || { printf '%s:\n' "$1"; printf '  %s\n' "${@:2}"; }
}

print_lines() {
	printf '%s\n' "${@:-none}"
}

print_times() {
	local part
	for part in "${parts[@]}"; do
		[[ ! ${seconds[$part]:-} ]] || printf '%5d s  %s\n' "${seconds[$part]}" "$part"
	done
	printf '%5d s  in all\n' "$SECONDS"
	[[ ! $scale ]] || echo "Workloads of a fixed size were given $scale times the lab's work."
}

# print_summary UNRESTORED: returns the check's exit status
print_summary() {
	list Failed "${failures[@]}"
	list "Could not run here" "${gaps[@]}"
	list "Not asked for, or not for this machine" "${omitted[@]}"
	print_unpatched
	echo
	echo "$passed passed, ${#failures[@]} failed, ${#gaps[@]} could not run."
	! sampler_is_model || echo "The sampler was the kernel's model, which proves nothing of hardware."
	if [[ $1 ]]; then
		printf '%s\n' "$1" "FAILED: some settings could not be put back."
		return 1
	fi
	echo "Every setting is as it was."
	if ((signal)); then
		echo "NOT PROVEN: the check ended early, because $stopped."
		return $((128 + signal))
	elif [[ $stopped ]]; then
		echo "FAILED: the check ended early, because $stopped."
		return 1
	elif ((${#failures[@]})); then
		echo "FAILED: this machine is not proven."
		return 1
	elif ((${#gaps[@]} || passed == 0)) || ! has_series; then
		echo "NOT PROVEN: nothing failed, but not everything could run."
		return 4
	elif ((${#only[@]} + ${#without[@]})); then
		echo "PASSED in the parts that were chosen. The others are not proven."
	elif [[ $disruptive ]]; then
		echo "PROVEN: every test ran and passed."
	else
		echo "PROVEN, but for the disruptive tests: every other test ran and passed."
	fi
}

# summarize UNRESTORED: ends the check
summarize() {
	local summary status
	collect
	summary=$(print_summary "$1")
	status=$?
	if ! {
		section Results print_lines "${results[@]}" &&
			section "Costs, in wall-clock time" print_lines "${costs[@]}" &&
			section "How long it took" print_times &&
			section Summary echo "$summary"
	} >>"$report" || ! flush; then
		summary+=$'\nFAILED: the report could not be written in full.' status=1
	fi
	printf '\n%s\nThe report is %s\n' "$summary" "$report"
	exit "$status"
}
