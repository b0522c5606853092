# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The seeded mix, on a kernel with lockdep and KASAN. See docs/stress.md.

stress_seconds=${STRESS_SECONDS:-1200}
stress_seed=${STRESS_SEED:-$SRANDOM}
[[ $stress_seconds =~ ^[1-9][0-9]{0,5}$ ]] ||
	die "STRESS_SECONDS needs a whole number from 1 to 999999, not '$stress_seconds'"
[[ $stress_seed =~ ^[0-9]{1,19}$ ]] ||
	die "STRESS_SEED needs a whole number of at most 19 digits, not '$stress_seed'"

tier=stress
# Beyond the stated time: booting, the last rounds, and noticing a member that is stuck
options=(--variant debug --cpus 2 --append cpum_sf_model=on --timeout $((stress_seconds + 2400)))

prepare() {
	# shellcheck source=scripts/suites/stress/build.sh
	source "$SUITE/build.sh"
	build_stress "$1"
	say "seed $stress_seed, for $stress_seconds s"
	echo "--seed $stress_seed --seconds $stress_seconds --stretch 10" >"$1/arguments.txt"
}
