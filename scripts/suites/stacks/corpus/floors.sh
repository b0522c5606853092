# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# floor_of ARCH PROGRAM: the percentage of all its samples that must be whole, or rightly empty
floor_of() {
	case $1/$2 in
	# Reclaim swaps out the outer frames of its idle processes again between two of their samples.
	s390x/postgresql) echo 98 ;;
	*/fzf | */java | */node) echo 90 ;;
	*) echo 99 ;;
	esac
}
