# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 # shared with the lab
# The kernel's part of each chain, under real programs, against the disassembly of that kernel.

arches=(ppc64le)
options=(--icount --with modules)

prepare() {
	[[ $image ]] || build=no get_part kernel "$1/../kernel"
	image=${image:-$1/../kernel/image}
}

finish() (
	cd "$1/../work" || return
	cp "$TOP/scripts/guest/ktap.sh" "$(ktap_helpers)" .
	"${cross}objdump" -d --no-show-raw-insn "$image" >kernel.s
	KTAP_HELPERS=$PWD/ktap.sh OUT=$1 bash judge.sh >>../ktap
	rm -rf ../kernel
)
