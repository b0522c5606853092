# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# Deferred user call chains: the kselftest, and perf's view of them.

versions=(7.3)
options=(--with "selftests,perf" --icount)

prepare() {
	"$CC" -O2 -fno-optimize-sibling-calls -Wall -Wextra -Werror -o "$1/calls" "$1/calls.c"
}
