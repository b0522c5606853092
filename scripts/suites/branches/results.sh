# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # judge.sh reads $files
# For a judge.sh that accuracy.sh runs again after it has recorded some cases once more.

# judge_case CASE NAME MODULE ARG...: run one of branchcheck's judges, unless its result is known
judge_case() {
	local result=$1.$2.result
	if [[ ! -e $result ]]; then
		python3 -m "branchcheck.$3" "${@:4}" &>"$result"
		echo $? >"$result.status"
	fi
	cat "$result"
	return "$(<"$result.status")"
}

# recordings FILE: sets $files to that file of each boot that made one
recordings() {
	mapfile -t files < <(find "$OUT" -name "$1" | sort)
}
