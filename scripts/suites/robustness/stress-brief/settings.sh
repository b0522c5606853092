# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The stress mix for a moment, on the ordinary kernel, and proof that it can fail.

# No two runs interleave alike, so it does not belong among the checks of every commit.
tier=all
options=(--cpus 2 --append cpum_sf_model=on --timeout 1500)

prepare() {
	# shellcheck source=scripts/suites/robustness/stress/build.sh
	source "$TOP/scripts/suites/robustness/stress/build.sh"
	build_stress "$1"
	cp "$TOP/scripts/suites/robustness/stress/guest.sh" "$1"
}
