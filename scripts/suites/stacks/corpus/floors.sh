# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# floor_of ARCH PROGRAM: the percentage of all its samples that must be whole, or rightly empty
floor_of() {
	case $1/$2 in
	# These miss their targets, since reclaim swaps out the pages of their outer frames.
	s390x/postgresql) echo 85 ;;
	s390x/java | s390x/node) echo 70 ;;
	*/fzf | */java | */node) echo 90 ;;
	*) echo 99 ;;
	esac
}
