# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Record each program in turn until there are enough branches.
set -eu
stackcheck vdso /lab/out/vdso.so
head -c 300000 /usr/bin/bash >input
# An entry has 24 bytes, and its share of the sample's header.
# shellcheck disable=SC2016 # the inner shell expands it
perf record -q -B -e cpu-clock -j any,u,save_type -o /lab/out/perf.data -- bash -c '
	while :; do
		for program in "sqlite3 :memory: <queries.sql" "xz -3c input" "bash work.sh" \
			"python3 -S work.py"; do
			eval "$program" >/dev/null
		done
		(($(stat -c %s /lab/out/perf.data) > 31000000)) && break
	done'
