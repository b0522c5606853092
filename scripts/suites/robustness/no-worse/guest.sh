# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/suites/robustness/no-worse/left-out.sh
# guest.sh VERSION selftests|perf [TEST...]: run these tests of that kind, or all that are not left out.
# Prints "VERDICT|TEST|CASE" for each case. A test is selftests/PROGRAM or perf/DESCRIPTION.
source left-out.sh

version=$1 kind=$2
shift 2
named=("$@")
PATH=$(echo /opt/perf*/bin):$PATH

wanted() {
	local name reason
	for name in "${named[@]}"; do
		[[ $name == "$1" ]] && return
	done
	((${#named[@]} == 0)) || return
	why_left_out "$version" "$1" || return 0
	echo "left out|$1|$reason"
	return 1
}

run_selftest() {
	timeout 300 "$1" 2>&1 | sed -En "s,^not ok [0-9]+ ([^#]*[^# ]).*,fail|$1|\1,p
		s,^ok [0-9]+ ([^#]*)# SKIP.*,skip|$1|\1,p
		s,^ok [0-9]+ ([^#]*[^# ]).*,pass|$1|\1,p"
}

# The numbers differ between builds, and "perf test" cuts names short, so go by its list.
run_perf_tests() {
	local -A names
	local line number verdict numbers=() options=(--sequential)
	[[ $version != 6.1 ]] || options=()
	while read -r line; do
		[[ $line =~ ^([0-9]+)([.:]\ *([0-9]+))?:\ (.*) ]] || continue
		number=${BASH_REMATCH[1]}
		names[$number.${BASH_REMATCH[3]}]=${BASH_REMATCH[4]}
		[[ ${BASH_REMATCH[3]} ]] || ! wanted "perf/${names[$number.]}" || numbers+=("$number")
	done < <(perf test list 2>&1)
	((${#numbers[@]})) || return 0

	while read -r line; do
		[[ $line =~ ^([0-9]+)(\.\ *([0-9]+))?:.*:\ (Ok|Skip|FAILED) ]] || continue
		case ${BASH_REMATCH[4]} in
		Ok) verdict=pass ;;
		Skip) verdict=skip ;;
		*) verdict=fail ;;
		esac
		number=${BASH_REMATCH[1]}
		echo "$verdict|perf/${names[$number.]}|${names[$number.${BASH_REMATCH[3]}]}"
	done < <(cd /tmp && perf test "${options[@]}" "${numbers[@]}" 2>&1 </dev/null)
}

if [[ $kind == perf ]]; then
	run_perf_tests
else
	for program in selftests/*; do
		! wanted "$program" || run_selftest "$program"
	done
fi
