# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The training runs
set -eu

perf record -q -o /lab/out/lua.data -e cpu-clock:u -b ./plain work.lua 1 >/dev/null
LLVM_PROFILE_FILE=/lab/out/lua.profraw ./instrumented work.lua 1 >/dev/null
