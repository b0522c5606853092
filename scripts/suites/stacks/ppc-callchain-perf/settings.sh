# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# No perf drops an entry of an exact chain. Ours drops the stale entry of an older kernel's chain,
# and no other, however the program was built.

arches=(ppc64le)
options=(--with perf --icount --cpus 1)

prepare() {
	local objcopy=${CC%gcc}objcopy
	local other_id=-Wl,--build-id=0x0123456789abcdef0123456789abcdef01234567
	# shellcheck source=scripts/suites/stacks/ppc-callchain/build.sh
	source "$TOP/scripts/suites/stacks/ppc-callchain/build.sh"
	build_workload "$1/pie" -fPIE -pie
	build_workload "$1/fixed" -no-pie
	build_workload "$1/debug-frame" -g -fno-asynchronous-unwind-tables
	build_workload "$1/pie.rebuilt" -fPIE -pie "$other_id"
	build_workload "$1/debug-frame.rebuilt" -g -fno-asynchronous-unwind-tables "$other_id"
	build_workload "$1/split" -g
	"$objcopy" --only-keep-debug "$1/split" "$1/split.debug"
	"$objcopy" --strip-all --add-gnu-debuglink="$1/split.debug" "$1/split"
}
