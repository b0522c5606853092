# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"
# shellcheck source=tools/aheadcheck/programs.sh
source programs.sh

check "the stops around exclusives, copies and signed pointers" ./sequences
# The compiler would have to be installed, so it is left to look-ahead-arm64-million.
for program in sqlite3 python3 xz; do
	check "$program agrees with the CPU" with_program "$program" ./aheadcheck compare 6000
done
check "random instructions agree with the CPU" ./aheadcheck random 1500 1

check "a wrong carry is caught" catches carry 'register 0x20' "${IN_A_PROGRAM[@]}"
check "a branch of the wrong type is caught" catches type branch "${IN_A_PROGRAM[@]}"
check "a missing store is caught" catches store 'a store' "${AT_RANDOM[@]}"
check "an output that is not forgotten is caught" catches flags 'register 0x20' "${AT_RANDOM[@]}"
ktap_done
