# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 # shared with the rest of machine-check
# Which parts run on this machine, and why the others do not.

SYSCTLS=/proc/sys/kernel
SAMPLER=/sys/bus/event_source/devices/cpum_sf

# The kernel's defaults, for which the tests are written
ASSUMED=(
	unwind_user_scan=2 perf_sw_branch_depth=16 perf_sw_branch_max_traps=512
	perf_sw_branch_max_percent=25 perf_event_paranoid=2
)

# A part that is in neither $unasked nor $unable runs.
parts=()
declare -A group=() limit=() purpose=() unasked=() unable=()

has_series() {
	[[ -e $SYSCTLS/unwind_user_scan || -e $SYSCTLS/perf_sw_branch_depth ]]
}

# obstacle NEED: prints why this machine cannot run a part that has this need, if it cannot
obstacle() {
	if [[ $1 != nothing && ! $disruptive ]] && ! has_series; then
		echo "the kernel seems to be unpatched"
	elif [[ $1 == scanner && ! -e $SYSCTLS/unwind_user_scan ]]; then
		echo "the kernel lacks the scanner (CONFIG_S390_UNWIND_USER_SCAN)"
	elif [[ $1 == branches && ! -e $SYSCTLS/perf_sw_branch_depth ]]; then
		echo "the kernel has no software branch stack (CONFIG_PERF_SW_BRANCH_STACK)," \
			"or turned it off at boot"
	elif [[ $1 == sampler && ! -e $SAMPLER ]]; then
		echo "there is no cpum_sf sampler, which only an authorized LPAR has"
	elif ((EUID)); then
		echo "it needs root"
	fi
}

# is_among PART WORD...: one of the words is the part's name or its group's
is_among() {
	local part=$1 word
	shift
	for word; do
		[[ $word == "$part" || $word == "${group[$part]}" ]] && return
	done
	return 1
}

# require_known WORD: a mistyped name must not pass for an empty choice
require_known() {
	local part
	for part in "${parts[@]}"; do
		is_among "$part" "$1" && return
	done
	die "no part or group '$1' for $ARCH; there is: ${parts[*]}"
}

make_plan() {
	local part need its_group seconds what word why
	while IFS=$'\t' read -r part its_group need seconds what; do
		parts+=("$part")
		group[$part]=$its_group limit[$part]=$seconds purpose[$part]=$what
		why=$(obstacle "$need")
		if is_among "$part" "${without[@]}"; then
			unasked[$part]="named by --without"
		elif ((${#only[@]})) && ! is_among "$part" "${only[@]}"; then
			unasked[$part]="not named by --only"
		elif [[ $its_group == disruptive && ! $disruptive ]]; then
			unasked[$part]="it runs only with --disruptive"
		elif [[ ! -d $ROOT/suites/$part ]]; then
			unable[$part]="it was not packed"
		elif [[ $why ]]; then
			unable[$part]=$why
		fi
	done <"$ROOT/machine/parts"
	for word in "${only[@]}" "${without[@]}"; do
		require_known "$word"
	done
	((${#unasked[@]} < ${#parts[@]})) ||
		die "that leaves nothing to run; the disruptive parts need --disruptive"
}

will_run() {
	[[ ! ${unasked[$1]:-}${unable[$1]:-} ]]
}

# Prints "FILE VALUE" for each setting that the tests assume.
assumed_settings() {
	local pair
	for pair in "${ASSUMED[@]}"; do
		[[ ! -e $SYSCTLS/${pair%=*} ]] || echo "$SYSCTLS/${pair%=*} ${pair#*=}"
	done
}

print_unpatched() {
	has_series || cat <<-EOF

	This kernel seems to be unpatched: it has neither kernel.unwind_user_scan nor
	kernel.perf_sw_branch_depth. Without --disruptive, only the benchmarks run on it.
	EOF
}

print_plan() {
	local part file value
	echo "On $(uname -n), which runs Linux $(uname -r), this check will run:"
	for part in "${parts[@]}"; do
		! will_run "$part" || printf '  %s (%s)\n      %s\n' "$part" "${group[$part]}" \
			"${purpose[$part]}"
	done
	((${#unasked[@]} + ${#unable[@]} < ${#parts[@]})) || echo "  nothing"
	((${#unasked[@]} + ${#unable[@]} == 0)) || printf '\nIt will leave out:\n'
	for part in "${parts[@]}"; do
		will_run "$part" || printf '  %s: %s\n      %s\n' "$part" \
			"${unasked[$part]:-${unable[$part]}}" "${purpose[$part]}"
	done
	print_unpatched
	printf '\n%s\n' \
		"The tests change the sysctls kernel.perf_* and kernel.unwind_user_*, for the whole machine."
	while read -r file value; do
		[[ $(<"$file") == "$value" ]] ||
			echo "While they run, kernel.${file##*/} is $value, where it is now $(<"$file")."
	done < <(assumed_settings)
	[[ ! $disruptive ]] ||
		echo "The disruptive tests take CPUs offline, and may hang or crash an unpatched kernel."
	echo "Every setting is put back afterwards, also after a failure or an interruption."
	echo "The only file written is the report, $report"
}
