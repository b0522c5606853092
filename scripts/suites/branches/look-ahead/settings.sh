# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The look-ahead on the host: its core, a short comparison with the real CPU, and fuzzing.
arches=(host)
skips=('an x86-64 host' 'a wrong mask is caught')
options=(--timeout 3600)

prepare() {
	# shellcheck source=tools/aheadcheck/prepare.sh
	source "$TOP/tools/aheadcheck/prepare.sh"
	prepare_aheadcheck "$1"
	[[ $(host_arch) == x86_64 ]] || return 0
	local x86=arch/x86/events/look_ahead
	prepare_broken "$1" $x86/shortcut.c add 's/result = x + y/result = x - y/'
	prepare_broken "$1" $x86/opcodes.c row 's/OP_ADD, E, E, G/OP_SUB, E, E, G/'
	prepare_broken "$1" $x86/step.c type 's/PERF_BR_RET/PERF_BR_IND/'
	prepare_broken "$1" $x86/decode.c skim 's/op <= OP_RET/op < OP_RET/'
	prepare_broken "$1" $x86/step.c store 's/look_ahead_store(la, insn->addr, to.size, value)//'
	prepare_broken "$1" $x86/step.c flags 's/also & AND_FLAGS/false/'
	prepare_broken "$1" $x86/vector.c vector 's/nr % 2 ? b : a/nr % 2 ? a : b/'
	prepare_broken "$1" $x86/vector.c mask 's/bits.bits &= by.bits/(void)0/'
	prepare_fuzzers "$1"
	aheadcheck_make x86_64 "$1" "$1/core-test"
	need aarch64-linux-gnu-objdump:binutils-aarch64-linux-gnu
	aheadcheck_make arm64 "$1/arm64" "$1/arm64/sweep"
}
