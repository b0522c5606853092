# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

subtest transparent_test /opt/selftests/perf_events/branch_stack/transparent_test
subtest hotplug_test /opt/selftests/perf_events/branch_stack/hotplug_test
ktap_done
