# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

subtest canary_test /opt/selftests/perf_events/bpf_stack/canary_test
ktap_done
