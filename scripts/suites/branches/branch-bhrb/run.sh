# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# run.sh [EVENT PROGRAM...]: by default, records the chosen cases with the software branch stack
set -eu
# shellcheck disable=SC2046 # one word to a case
(($#)) || set -- cpu-clock:u $(<cases)

loader=$(readelf -l /usr/bin/xz | sed -n 's/.*interpreter: \(.*\)]/\1/p')
stack_limit=0
head -c 300000 /usr/bin/bash >input

for name in "${@:2}"; do
	case $name in
	known) work=(./known 100003) ;;
	sqlite3) work=(/usr/bin/sqlite3 :memory: ".read queries.sql") ;;
	lua) work=(/opt/lua/bin/lua work.lua) ;;
	xz) work=(/usr/bin/xz -3c input) ;;
	esac
	# The plugin knows only addresses, so each program gets some that no other process uses.
	# Mappings go below the room for the stack, and the loader maps the program among them.
	((stack_limit += 16 << 30))
	perf record -q -B -e "$1" -b -o "/lab/out/$name.data" -- \
		setarch -R prlimit --stack="$stack_limit" "$loader" "${work[@]}" >/dev/null
done
