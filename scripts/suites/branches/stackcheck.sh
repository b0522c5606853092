# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/suites/branches/accuracy.sh disable=SC2034,SC2154
# The settings of the suites whose judge.sh runs stackcheck. Only the host's build of it has the
# decoders for x86-64 and arm64.
source "$SUITE/../accuracy.sh"

# provide_stackcheck DIR: puts it in judge.sh's PATH
provide_stackcheck() {
	local bin=$1/../bin build
	# shellcheck source=tools/stackcheck/tests/build.sh
	source "$TOP/tools/stackcheck/tests/build.sh"
	build=$(stackcheck_build optimized)
	mkdir "$bin"
	ln -s "$build/stackcheck" "$bin"
	PATH=$(realpath "$bin"):$PATH
}
