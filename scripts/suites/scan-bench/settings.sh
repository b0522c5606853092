# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# What a user stack costs on s390, in guest instructions and in bytes.

arches=(s390x)
tier=bench
options=(--icount)

prepare() {
	local from=$TOP/scripts/suites
	"$CC" -O2 -Wall -Wextra -Werror -o "$1/cost" "$from/scan-bench/cost.c"
	"$CC" -O2 -Wall -Wextra -Werror -mbackchain -o "$1/frames" "$from/scan-bench/frames.c"
	cp "$from/scan-live/queries.sql" "$1"
	cp "$from/scan-bench/run.sh" "$1"
}
