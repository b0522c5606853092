# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

# The back chain's walker leaves uretprobes to the core.
echo 0 >/proc/sys/kernel/unwind_user_scan

check "an ordinary return address is reported" ./marker 4096000 reported
for word in -22 -128 -512 -640 -4095; do
	check "$word ends the chain" ./marker "$word" absent
done
ktap_done
