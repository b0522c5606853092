# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The arm64 interpreter: a short comparison with the guest's CPU, and where it puts its stops.
arches=(arm64)
options=(--cpus 1)

prepare() {
	# shellcheck source=tools/aheadcheck/prepare.sh
	source "$TOP/tools/aheadcheck/prepare.sh"
	prepare_aheadcheck "$1"
	aheadcheck_make arm64 "$1" "$1/sequences"
	local arm64=arch/arm64/kernel/look_ahead
	prepare_broken "$1" $arm64/integer.c carry 's/total == a.bits/total == b.bits/'
	prepare_broken "$1" $arm64/branch.c type 's/PERF_BR_RET/PERF_BR_IND/'
	prepare_broken "$1" $arm64/memory.c store 's/store(la, high, 8, word\[1\])/(void)0/'
	prepare_broken "$1" $arm64/step.c flags 's/write_flags(la, LOOK_AHEAD_UNKNOWN)//'
}
