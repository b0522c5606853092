# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The training runs. A host of another architecture has built nothing.
set -eu
[[ -e plain ]] || exit 0

train=(sh -c 'for _ in 1 2 3 4 5 6; do ./plain work.lua 1; done')
perf record -q -o /lab/out/branches.data -e cpu-clock:u -b "${train[@]}" >/dev/null
perf record -q -o /lab/out/samples.data -e cpu-clock:u "${train[@]}" >/dev/null
