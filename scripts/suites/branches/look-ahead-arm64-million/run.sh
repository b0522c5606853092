# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"
# shellcheck source=tools/aheadcheck/programs.sh
source programs.sh

for program in "${PROGRAMS[@]}"; do
	check "$program agrees with the CPU" with_program "$program" ./aheadcheck compare 2500000
done
check "random instructions agree with the CPU" ./aheadcheck random 200000 2
ktap_done
