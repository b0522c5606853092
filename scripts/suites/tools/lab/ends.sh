# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For the suites that test the lab

# ends STATUS REGEX CMD...
ends() {
	local output status=0 log
	output=$("${@:3}" 2>&1) || status=$?
	[[ $status == "$1" && $output =~ $2 ]] || { echo "status $status: $output"; return 1; }
	((status == 124)) || return 0
	log=${output##*the log is }
	[[ -e $log ]] && rm -r "${log%/*}"
}
