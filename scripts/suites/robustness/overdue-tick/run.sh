# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

for clock in cpu-clock task-clock; do
	check "$clock gives user space only its own time" ./naps "$clock"
done
ktap_done
