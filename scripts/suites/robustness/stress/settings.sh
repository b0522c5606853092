# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The seeded mix, on a kernel with lockdep and KASAN. See docs/stress.md.

stress_seconds=${STRESS_SECONDS:-1200}
stress_samples=1000000
[[ ! ${STRESS_SECONDS:-} ]] || stress_samples=0
stress_samples=${STRESS_SAMPLES:-$stress_samples}
stress_seed=${STRESS_SEED:-$SRANDOM}
[[ $stress_seconds =~ ^[1-9][0-9]{0,5}$ ]] ||
	die "STRESS_SECONDS needs a whole number from 1 to 999999, not '$stress_seconds'"
[[ $stress_samples =~ ^(0|[1-9][0-9]{0,8})$ ]] ||
	die "STRESS_SAMPLES needs a whole number from 0 to 999999999, not '$stress_samples'"
[[ $stress_seed =~ ^[0-9]{1,19}$ ]] ||
	die "STRESS_SEED needs a whole number of at most 19 digits, not '$stress_seed'"

tier=stress
arches=("${ALL_ARCHES[@]}")
# Beyond the stated time: a slow host's samples, booting, and noticing a member that is stuck
options=(--variant debug --cpus 2 --timeout $((stress_seconds + stress_samples / 100 + 2400)))
# Among so many busy tasks, RCU's thread could wait for its fair share until it reports a stall.
options+=(--append "cpum_sf_model=on rcutree.kthread_prio=2")

prepare() {
	need make:make
	make -s -C "$TOP/tools/stress" CC="$CC" O="$1"
	say "seed $stress_seed, for at least $stress_seconds s and $stress_samples samples"
	echo "--seed $stress_seed --seconds $stress_seconds --samples $stress_samples --stretch 10" \
		>"$1/arguments.txt"
}
