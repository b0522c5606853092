# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# What user_peek() reads and refuses, and when user_text_find()'s key changes.

options=(--with modules)

prepare() {
	"$CC" -O2 -Wall -Wextra -Werror -D_GNU_SOURCE -pthread -idirafter "$TOP/include" \
		-o "$1/cases" "$1/cases.c"
	"$CC" -O2 -Wall -Wextra -Werror -o "$1/storm" "$1/storm.c"
}
