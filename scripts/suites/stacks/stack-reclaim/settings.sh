# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 source=/dev/null # shared with the lab
# A stack page that was read back from swap outlasts reclaim, and is given back in the end.

versions=(7.3)
tier=all
options=(--variant server --icount)

prepare() {
	source "$SUITE/../stack-cases/build.sh"
	prepare_callcheck "$1"
	"$CC" -O2 -Wall -Werror -D_GNU_SOURCE -I "$CASES/cases" -o "$1/sleeper" "$SUITE/cases/sleeper.c"
}
