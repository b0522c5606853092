# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

subtest transparent_test /opt/selftests/perf_events/branch_stack/transparent_test
subtest hotplug_test /opt/selftests/perf_events/branch_stack/hotplug_test
case $(uname -m) in
x86_64 | aarch64)
	# With CPUs in parallel, QEMU may go on running code that another CPU has replaced, or a mix of
	# both. The suite "branch" runs these two cases, on CPUs that take turns.
	subtest race_test /opt/selftests/perf_events/look_ahead/race_test \
		-T a_thread_that_patches_code -T a_thread_that_unprotects_and_patches_code
	subtest breakpoint_test /opt/selftests/perf_events/look_ahead/breakpoint_test
	;;
esac
ktap_done
