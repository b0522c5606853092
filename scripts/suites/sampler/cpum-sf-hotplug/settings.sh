# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The cpum_sf driver on a CPU that is halfway offline.

arches=(s390x)
options=(--append cpum_sf_model=on)

prepare() {
	local lib=$TOP/selftests/perf_events/lib
	"$CC" -O2 -D_GNU_SOURCE -Wall -Wextra -Werror -I"$lib" -o "$1/restart" "$SUITE/restart.c" \
		"$lib/sampler.c"
}
