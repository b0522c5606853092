#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null disable=SC2317 # check calls the function
source "$KTAP_HELPERS"

# A faster machine does the same work more often, in the same process.
scale=${WORK_SCALE:-1}
reads=() inputs=()
for ((i = 0; i < scale; i++)); do
	inputs+=(input)
done
# A dozen samples of the loader may be unjudged, which must not decide a short program's result.
rounds=$((2 * scale))
for ((i = 0; i < rounds; i++)); do
	reads+=(".open :memory:" ".read queries.sql")
done
head -c 300000 /usr/bin/bash >input

# The time that a cold disk takes to load a program would otherwise decide the figures.
for program in /opt/lua/bin/lua sqlite3 xz python3; do
	"$program" --version &>/dev/null
done

sample() {
	local status=0
	rm -f report
	stackcheck run --frequency 1999 --min-samples 1000 --min-exact "$1" --max-wrong 0 --top 3 \
		--examples 1 -o report -- "${@:2}" >/dev/null || status=$?
	cat report
	return $status
}

# exact PERCENT NAME CMD...: docs/s390-scanner.md claims these floors, and no more
exact() {
	check "$2: $1% of all samples exact, none wrong" sample "$1" "${@:3}"
}

ktap_print_header
exact 99 "leaves, system calls, the vDSO and signals, with -mbackchain" ./mixed
exact 99 "Lua with -mbackchain" /opt/lua/bin/lua work.lua
exact 99 "Debian's sqlite3" sqlite3 :memory: "${reads[@]}"
exact 99 "Debian's xz" xz -3c "${inputs[@]}"
exact 99 "Debian's bash" bash -c "for _ in {1..$rounds}; do source ./work.sh; done"
exact 99 "Debian's python3" python3 -S -c "for _ in range($scale): exec(open('work.py').read())"
ktap_done
