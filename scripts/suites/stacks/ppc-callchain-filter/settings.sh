# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# Kernel chains through a classic BPF filter, whose compiled code has no symbol.

arches=(ppc64le)
versions=(7.3)
tier=all
options=(--variant server --icount)

prepare() {
	"$CC" -O2 -Wall -Wextra -Werror -o "$1/filter" "$SUITE/filter.c"
}
