# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the guests of the suites that use tools/callcheck share.

chosen=$(<chosen)

is_chosen() {
	[[ $1 =~ $chosen ]]
}

# Prints the file in which a test's stacks are listed.
listing() {
	echo "/lab/out/${1//[^[:alnum:]_-]/.}"
}

# judge NAME ARG...: a test that passes if callcheck does
judge() {
	is_chosen "$1" || return 0
	check "$1" ./callcheck -o "$(listing "$1")" "${@:2}"
}

# through READERS NAME ARG...: a test for each of the readers, which commas separate
through() {
	local reader
	for reader in ${1//,/ }; do
		case $reader in
		chain) judge "$2" "${@:3}" ;;
		bpf) judge "$2, through BPF" -r bpf "${@:3}" ;;
		lbr) judge "$2, through lbr" -r lbr -e cpu-clock:u "${@:3}" ;;
		esac
	done
}
