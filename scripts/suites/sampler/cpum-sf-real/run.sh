# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=/dev/null
source "$KTAP_HELPERS"

check "the model says why it is off" grep "cpum_sf_model: .* has the real facility" <(dmesg)
check "the model has no switches" test ! -e /sys/kernel/debug/s390/cpum_sf_model
check "the driver asked the machine, which has no facility" \
	test ! -e /sys/bus/event_source/devices/cpum_sf
ktap_done
