# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Work for the shell itself, with no other process.

count() {
	local word=$1
	case $word in
	*[0-4]) seen[${word//1/x}]=$((${#word} * i)) ;;
	*) printf '%s\n' "${word^^}" >/dev/null ;;
	esac
}

declare -A seen
for ((i = 0; i < 1200; i++)); do
	count "w$((i * 7919 % 10007))"
done
echo "${#seen[@]}"
