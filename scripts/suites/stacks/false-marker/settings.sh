# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# perf's core ends a chain at a user's word that looks like a context marker. Our walkers
# store no such word, but the core itself fetches one that a uretprobe has put aside.

arches=(s390x)
versions=(7.3 6.12)

prepare() {
	local lib=$TOP/selftests/perf_events/lib
	"$CC" -O1 -mbackchain -no-pie -Wall -Wextra -Werror -I"$lib" -o "$1/marker" "$1/marker.c" \
		"$lib/sampler.c"
}
