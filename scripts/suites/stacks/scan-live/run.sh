#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null
source "$KTAP_HELPERS"

# exact PERCENT NAME CMD...
exact() {
	check "$2: $1% exact, at most 0.1% wrong" stackcheck run --frequency 1999 \
		--min-samples 1000 --min-exact "$1" --max-wrong 0.1 --top 3 -- "${@:3}"
}

ktap_print_header
exact 99 "leaves, system calls, the vDSO and signals, with -mbackchain" ./mixed
exact 99 "Lua with -mbackchain" /opt/lua/bin/lua work.lua
exact 95 "Debian's sqlite3" sqlite3 :memory: ".read queries.sql"
head -c 300000 /usr/bin/bash >/tmp/input
exact 95 "Debian's xz" xz -3 /tmp/input
exact 95 "Debian's bash" bash work.sh
exact 95 "Debian's python3" python3 -S work.py
ktap_done
