# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

cpus=/sys/devices/system/cpu
entries=/sys/kernel/debug/s390/cpum_sf_model/entries

# after_restart COMMAND: prints whether the facility is "storing" entries or "idle"
after_restart() {
	./restart "$1" "cp $entries before && sleep 1 && cp $entries after" || return
	if (($(<after) > $(<before))); then echo storing; else echo idle; fi
}

# Hotplug halts here with the driver's buffers freed, and the event not yet removed.
state=$(sed -n 's/^ *\([0-9]*\): perf:online$/\1/p' $cpus/hotplug/states)

check "a restarted event samples" test "$(after_restart true)" = storing
check "it does not once hotplug has freed its buffers" \
	test "$(after_restart "echo $state >$cpus/cpu1/hotplug/target")" = idle
ktap_done
