# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The stress mix for a moment, on the ordinary kernel, and proof that it can fail.

# No two runs interleave alike, so it does not belong among the checks of every commit.
tier=all
arches=("${ALL_ARCHES[@]}")
options=(--cpus 2 --append cpum_sf_model=on --timeout 1500)

prepare() {
	need make:make
	make -s -C "$TOP/tools/stress" CC="$CC" O="$1"
	cp "$TOP/scripts/suites/robustness/stress/guest.sh" "$1"
}
