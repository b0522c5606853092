# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

online=/sys/devices/system/cpu/cpu1/online

check "an event joins a group on a CPU that stayed online" test "$(./join true)" = Success
check "it is refused once that CPU has been offline" \
	test "$(./join "echo 0 >$online && echo 1 >$online")" = "No such device"
ktap_done
