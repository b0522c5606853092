# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

subtest join_test /opt/selftests/perf_events/group_hotplug/join_test
ktap_done
