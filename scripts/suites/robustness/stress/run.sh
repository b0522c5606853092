# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"
# shellcheck source=scripts/suites/robustness/stress/guest.sh
source ./guest.sh

configured() {
	local option
	for option; do
		zcat /proc/config.gz | grep -x "CONFIG_$option=y" || return
	done
}

# lockdep turns itself off when it runs out of room, as well as at its first complaint.
lockdep_is_on() {
	grep -E '^ *debug_locks: +1$' /proc/lockdep_stats
}

read -ra arguments <arguments.txt
check "the kernel checks itself" configured PROVE_LOCKING DEBUG_ATOMIC_SLEEP PREEMPT
check "it has KASAN" configured KASAN
# Not through check(), whose pipe would hold back the seed and the progress from a guest that dies
./stress "${arguments[@]}"
ktap_verdict $? "no false record, changed result or idle member"
check "lockdep was on to the end" lockdep_is_on
ktap_done
