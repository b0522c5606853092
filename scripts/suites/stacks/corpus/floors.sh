# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# floor_of ARCH PROGRAM: the percentage of all its samples that must be whole, or rightly empty
floor_of() {
	case $1/$2 in
	# Its idle processes are sampled so seldom that their outer frames are often still in swap.
	s390x/postgresql) echo 98 ;;
	*/fzf | */java | */node) echo 90 ;;
	*) echo 99 ;;
	esac
}
