# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# A 31-bit task computes the same while it is profiled, and gets no frame and no branch.
arches=(s390x)
versions=(6.12 6.1)
tier=all
options=(--icount)

prepare() {
	local bits
	for bits in 31 64; do
		"$CC" -m$bits -O1 -mbackchain -Wall -Wextra -Werror -static -nostdlib \
			-o "$1/task$bits" "$SUITE/task.c"
	done
}
