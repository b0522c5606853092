# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=/dev/null
source "$KTAP_HELPERS"
PATH=/opt/perf/bin:$PATH

check "the model is built in" grep -m 1 cpum_sf_model /proc/kallsyms
check "there is no cpum_sf PMU" test ! -e /sys/bus/event_source/devices/cpum_sf
check "the model has no switches" test ! -e /sys/kernel/debug/s390/cpum_sf_model
check "perf records call graphs without a sampler" \
	/opt/perf/libexec/perf-core/tests/shell/record_callgraph_s390.sh
ktap_done
