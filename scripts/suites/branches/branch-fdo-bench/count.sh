# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# count.sh BUILD...: print each one's name, the instructions that it takes on data that it was
# not trained on, and its answer. The guest's clock counts instructions, at 125 a microsecond.
set -eu

for build; do
	cat "$build" >/dev/null
	start=${EPOCHREALTIME/./}
	answer=$("./$build" work.lua 2)
	echo "$build $(((${EPOCHREALTIME/./} - start) * 125)) $answer"
done
