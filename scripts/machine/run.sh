# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 # shared with the rest of machine-check
# Running the plan, and leaving the machine as it was however that ends.

KERNEL_WARNED=124

# The settings as they were, a "FILE VALUE" on each line
saved=''
# The part that is running, its process, and the pipe from it
current='' child='' output=''
# Why the run ended early, and by which signal
stopped='' signal=0
scale=''
declare -A seconds=()

# inside CMD...: run a short step of the check's own in the packed userland
inside() {
	"$HERE/enclose" "$ROOT" 300 "$@"
}

# The lock is on a file that every copy of the check sees, and that it need not create.
take_machine() {
	[[ -x $HERE/enclose ]] || die "cannot run $HERE/enclose: is its file system mounted noexec?"
	[[ $(stat -c %A "$ROOT") == *x ]] ||
		die "some tests run as nobody, who cannot read $ROOT: unpack it with 'tar -xp'"
	inside true || die "cannot give the tests a mount namespace of their own"
	exec 9</sys/devices/system/cpu
	inside flock -n 9 || die "another machine-check is running, and would undo this one's settings"
	saved=$(inside bash /machine/settings.sh save ${disruptive:+--cpus}) ||
		die "cannot read the settings"
}

# The kernel may not survive a part, so the report is on disk before each.
flush() {
	sync -- "$report"
}

# Copies the current part's output to the report, until all of its processes have ended.
drain() {
	local line
	while IFS= read -r -u "$output" line; do
		printf '    %s\n' "$line" >>"$report" || stopped="the report could not be written"
		[[ $line != "exit status $KERNEL_WARNED" ]] || stopped="the kernel warned during $current"
	done
	child=''
	exec {output}<&-
	seconds[$current]=$((SECONDS - started))
}

run_part() {
	current=$1 started=$SECONDS
	printf '%s ... ' "$current"
	printf '\n== Output of %s\n\n' "$current" >>"$report"
	flush
	exec {output}< <(exec "$HERE/enclose" "$ROOT" "${limit[$current]}" \
		bash /machine/part.sh "$current" "${scale:-1}" </dev/null 2>&1 9<&-)
	child=$!
	drain
	echo "${seconds[$current]} s"
}

# measure_speed PART: once, and only for the parts whose work depends on it
measure_speed() {
	[[ $scale ]] || ! is_among "$1" accuracy benchmarks || scale=$(inside bash /machine/speed.sh)
}

# put_settings: reads "FILE VALUE" lines, of which the last for a file counts
put_settings() {
	inside bash /machine/settings.sh put
}

interrupt() {
	signal=$(kill -l "$1") stopped="it was interrupted by SIG$1"
	exit
}

# Every run ends here. Nothing interrupts it: enclose leaves ignored signals ignored.
finish() {
	local status=$? unrestored=''
	trap '' HUP INT QUIT PIPE TERM
	set +e
	((status == 0)) || stopped=${stopped:-"the check itself failed with status $status"}
	if [[ $child ]]; then
		kill "$child" 2>/dev/null
		drain
	fi
	if [[ $saved ]] && ! unrestored=$(printf '%s\n' "$saved" | put_settings 2>&1); then
		unrestored=${unrestored:-"the step that restores them failed"}
	fi
	summarize "$unrestored"
}

run_plan() {
	local part name
	[[ ! -e $report && ! -L $report ]] || die "$report exists; give --report a new file"
	((EUID)) || take_machine
	describe >"$report" || die "cannot write the report, $report"
	trap finish EXIT
	for name in HUP INT QUIT PIPE TERM; do
		# shellcheck disable=SC2064 # the name is wanted now
		trap "interrupt $name" "$name"
	done
	echo
	for part in "${parts[@]}"; do
		if will_run "$part" && [[ ! $stopped ]]; then
			{ printf '%s\n' "$saved"; assumed_settings; } | put_settings
			measure_speed "$part"
			run_part "$part"
		fi
	done
	exit 0
}
