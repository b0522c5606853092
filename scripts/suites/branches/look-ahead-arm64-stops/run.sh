# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"
# shellcheck source=tools/aheadcheck/programs.sh
source programs.sh

for program in "${PROGRAMS[@]}"; do
	check "$program" with_program "$program" ./aheadcheck stops 400
done
ktap_done
