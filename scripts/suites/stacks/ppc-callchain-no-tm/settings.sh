# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# Signal frames are smaller in a kernel without transactional memory.

arches=(ppc64le)
# It costs a kernel build, and the backports share the frame's definition.
versions=(7.3)
tier=all
options=(--variant no-tm --with "selftests,stackcheck" --icount --cpus 1)

prepare() {
	# shellcheck source=scripts/suites/stacks/ppc-callchain/build.sh
	source "$TOP/scripts/suites/stacks/ppc-callchain/build.sh"
	build_workload "$1/workload"
	cp "$SOURCES"/{live.sh,explain.py} "$1"
}
