# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Prints how many times faster this machine is than a guest under the lab's --icount, and a
# little more. Suites multiply their work by it, so that they get as many samples as in the lab.

QUERY="with recursive c(x) as (select 1 union all select x + 1 from c limit 25000)
	select sum(length(printf('%d', x))) from c"
# What the query takes under --icount, and a margin of 40%
LAB_MICROSECONDS=1200000

set -e
sqlite3 :memory: 'select 1' >/dev/null
start=${EPOCHREALTIME/./}
sqlite3 :memory: "$QUERY" >/dev/null
scale=$((LAB_MICROSECONDS / (${EPOCHREALTIME/./} - start)))
echo $((scale > 1 ? scale : 1))
