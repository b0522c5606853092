# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"
# shellcheck source=tools/aheadcheck/programs.sh
source "$TOP/tools/aheadcheck/programs.sh"
needs_x86_64

# catches FILE EDIT PATTERN CMD...: after sed's EDIT to the interpreter, CMD finds PATTERN wrong
catches() {
	local x86=$TOP/arch/x86/events/look_ahead
	rm -rf broken
	mkdir broken
	cp -p "$x86"/* broken
	cp -Rp ./*.o include broken
	sed -i "$2" "broken/$1"
	! cmp -s {"$x86",broken}/"$1" || { echo "the edit no longer fits $1" && return 1; }
	make -s -C "$AHEADCHECK" CC=gcc O="$PWD/broken" X86="$PWD/broken" || return
	broken/aheadcheck "${@:4}" >log
	(($? == 1)) && grep -E "^mismatch .*: $3" log
}

fails() {
	./aheadcheck "${@:2}" 2>log
	(($? == 2)) && grep -F "$1" log
}

check "the core, under a toy instruction set" ./core-test
for program in "${PROGRAMS[@]}"; do
	check "$program agrees with the CPU" with_program "$program" ./aheadcheck compare 20000
done
check "random instructions agree with the CPU" ./aheadcheck random 30000 1

# The tool ends at the first difference, so these counts are not reached.
program=(compare 1000000 xz -T1 -c /usr/bin/bash) random=(random 1000000 1)
check "an add that subtracts is caught" \
	catches opcodes.c 's/OP_ADD, E, E, G/OP_SUB, E, E, G/' register "${program[@]}"
check "a branch of the wrong type is caught" \
	catches step.c 's/PERF_BR_RET/PERF_BR_IND/' branch "${program[@]}"
check "a missing store is caught" \
	catches step.c 's/look_ahead_store(la, insn->addr, to.size, value)//' 'a store' "${random[@]}"
check "an output that is not forgotten is caught" \
	catches step.c 's/also & AND_FLAGS/false/' 'register 0x10' "${random[@]}"
check "a wrong vector is caught" \
	catches vector.c 's/nr % 2 ? b : a/nr % 2 ? a : b/' vector "${random[@]}"

check "a missing program is named" fails ./absent compare 1 ./absent
check "a bad count is named" fails "'many'" compare many true
check fuzzing fuzz 20000
ktap_done
