# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
set -eu

depth=/proc/sys/kernel/perf_sw_branch_depth

perf record -q -o /lab/out/plain.data -e cpu-clock:u -b ./program >/lab/out/program.out

# While the depth is 0, samples have empty stacks.
perf record -q -o /lab/out/late.data -e cpu-clock:u -b -- \
	sh -c "echo 0 >$depth; ./program & sleep 0.1; echo $(<$depth) >$depth; wait" >/dev/null

if [[ -e contexts ]]; then
	perf record -q -o /lab/out/contexts.data -e cpu-clock/config1=1/u -b -g ./contexts \
		>/lab/out/contexts.out
fi
