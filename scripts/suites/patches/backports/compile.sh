# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2317 # the lab reads $arch; $1 names a function
# compile.sh kernel|user ARCH: compile that side of the backport to $LAB_VERSION

# shellcheck source=scripts/touched/touched.sh
source "$TOP/scripts/touched/touched.sh"

kernel() {
	local dir
	dir=$(kernel_result "$1" "$TIP")
	xargs <"$dir/built" | grep .
}

user() {
	arch=$1
	load_arch
	get_part selftests
	get_part perf
}

strictly "$@"
