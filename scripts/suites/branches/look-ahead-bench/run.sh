# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"
# shellcheck source=tools/aheadcheck/programs.sh
source programs.sh
needs_x86_64

for program in "${PROGRAMS[@]}"; do
	check "$program" with_program "$program" ./aheadbench ./sampler.so 2000
done
ktap_done
