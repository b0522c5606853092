# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 # the lab reads these, and sets $arch
# "stackcheck run" on known stacks. The host then damages what the guest recorded.
# Counting instructions keeps the number of samples the same on a loaded host.
options=(--with "perf,stackcheck" --icount --cpus 1)

prepare() {
	"$CC" -O2 -fPIE -pie -pthread ${FRAME_CFLAGS:+"$FRAME_CFLAGS"} -o "$1/workload" \
		"$TOP/tools/stackcheck/tests/workload.c"
}

finish() {
	local build tests=(test_recordings.{Chains,Software})
	[[ $arch == ppc64le ]] && tests+=(test_recordings.Hardware)
	# shellcheck source=tools/stackcheck/tests/build.sh
	source "$TOP/tools/stackcheck/tests/build.sh"
	build=$(stackcheck_build sanitized)
	env ARCH="$arch" RECORDINGS="$1" SYSROOT="$SYSROOT" STACKCHECK_BUILD="$build" \
		PYTHONPATH="$STACKCHECK/tests" PYTHONDONTWRITEBYTECODE=1 \
		python3 -m unittest -v "${tests[@]}"
}
