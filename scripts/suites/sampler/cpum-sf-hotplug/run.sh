# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

subtest hotplug_test /opt/selftests/perf_events/cpum_sf/hotplug_test
ktap_done
