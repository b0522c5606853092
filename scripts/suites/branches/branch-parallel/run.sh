# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

subtest transparent_test /opt/selftests/perf_events/branch_stack/transparent_test
subtest hotplug_test /opt/selftests/perf_events/branch_stack/hotplug_test
case $(uname -m) in
x86_64 | aarch64)
	subtest race_test /opt/selftests/perf_events/look_ahead/race_test
	subtest breakpoint_test /opt/selftests/perf_events/look_ahead/breakpoint_test
	;;
esac
ktap_done
