# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"
# shellcheck source=tools/aheadcheck/programs.sh
source programs.sh
needs_x86_64

fails() {
	./aheadcheck "${@:2}" 2>log
	(($? == 2)) && grep -F "$1" log
}

# Of the words that the interpreter takes to write only a vector, binutils must know no other kind.
arm64_vectors_write_nothing_else() {
	local flags='f?c?cmpe?|cmp[a-z]{2}|n?match|while.*|cterm..|ptest|pfirst|pnext|fjcvtzs'
	flags+='|(n?and|bic|eor|n?or|or[nr]|not|mov|brk.*|ptrue|rdffr)s'
	arm64/sweep >words || return
	aarch64-linux-gnu-objdump -D -b binary -m aarch64 words | awk -F '\t' -v flags="^($flags)$" '
		NF < 4 || $3 == ".inst" { next }
		$4 ~ /^[wx]1(,|$)/ || $3 ~ flags || $3 ~ /^st/ { if (wrong++ < 20) print }
		{ known++ }
		END { print known + 0, "instructions,", wrong + 0, "wrong"; exit wrong || known < 100000 }'
}

check "the core, under a toy instruction set" ./core-test
for program in "${PROGRAMS[@]}"; do
	check "$program agrees with the CPU" with_program "$program" ./aheadcheck compare 20000
done
check "random instructions agree with the CPU" ./aheadcheck random 30000 1

check "an add that subtracts is caught" catches add register "${IN_A_PROGRAM[@]}"
check "a branch of the wrong type is caught" catches type branch "${IN_A_PROGRAM[@]}"
check "skimming past a return is caught" catches skim skimming "${IN_A_PROGRAM[@]}"
check "the same in a row of the table is caught" catches row register "${AT_RANDOM[@]}"
check "a missing store is caught" catches store 'a store' "${AT_RANDOM[@]}"
check "an output that is not forgotten is caught" catches flags 'register 0x10' "${AT_RANDOM[@]}"
check "a wrong vector is caught" catches vector vector "${AT_RANDOM[@]}"
if grep -qw avx512bw /proc/cpuinfo; then
	check "a wrong mask is caught" catches mask vector "${AT_RANDOM[@]}"
else
	ktap_test_skip "a wrong mask is caught"
fi

check "a missing program is named" fails ./absent compare 1 ./absent
check "a bad count is named" fails "'many'" compare many true
check "arm64's vector instructions write nothing else" arm64_vectors_write_nothing_else
check "fuzzing x86-64" fuzz x86_64 20000
check "fuzzing arm64" fuzz arm64 20000
ktap_done
