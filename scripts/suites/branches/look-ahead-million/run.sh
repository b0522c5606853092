# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"
# shellcheck source=tools/aheadcheck/programs.sh
source programs.sh
needs_x86_64

for program in "${PROGRAMS[@]}"; do
	check "$program agrees with the CPU" with_program "$program" ./aheadcheck compare 2500000
done
check "random instructions agree with the CPU" ./aheadcheck random 1000000 2
check "fuzzing x86-64" fuzz x86_64 1000000
check "fuzzing arm64" fuzz arm64 1000000
ktap_done
