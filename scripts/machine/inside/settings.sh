# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Everything that the tests may change, as lines of "FILE VALUE".
#   settings.sh save [--cpus]  prints them
#   settings.sh put            reads them, sets those that differ, and names any that it cannot set
# CPUs are saved only for the tests that take them offline, since a daemon may be managing them.

shopt -s nullglob

# A test makes this directory, and leaves it if it is killed.
INSTANCE=/sys/kernel/tracing/instances/unwind_scan

value_of() {
	case $1 in
	"$INSTANCE") if [[ -d $1 ]]; then echo present; else echo absent; fi ;;
	*/hotplug/target) echo "$(<"${1%target}state")" ;;
	*) echo "$(<"$1")" ;;
	esac
}

set_value() {
	case $1:$2 in
	"$INSTANCE":absent) rmdir "$1" ;;
	"$INSTANCE":present) mkdir "$1" ;;
	*) echo "$2" >"$1" ;;
	esac
}

save() {
	local file files=(/proc/sys/kernel/{perf_,unwind_user_}* "$INSTANCE"
		/sys/kernel/debug/s390/cpum_sf_mode[l]/{delay_alerts,hold_alerts,inject})
	[[ $1 != --cpus ]] || files+=(/sys/devices/system/cpu/cpu[0-9]*/{online,hotplug/target})
	for file in "${files[@]}"; do
		# That one is a count, which nobody can set.
		[[ $file == */perf_sw_branch_refused ]] || echo "$file $(value_of "$file")"
	done
}

differs() {
	[[ $(value_of "$1") != "${wanted[$1]}" ]]
}

put() {
	local -A wanted
	local file value files=() status=0
	while read -r file value; do
		wanted[$file]=$value
		files+=("$file")
	done
	# Twice, since the kernel refuses some values until another setting is back.
	for file in "${files[@]}" "${files[@]}"; do
		! differs "$file" || set_value "$file" "${wanted[$file]}" 2>/dev/null
	done
	for file in "${!wanted[@]}"; do
		differs "$file" || continue
		echo "$file is $(value_of "$file"), and could not be set to ${wanted[$file]}" >&2
		status=1
	done
	return $status
}

"$@"
