# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The x86-64 interpreter against the real CPU over ten million instructions, and a longer fuzz.
arches=(host)
tier=all
skips=('an x86-64 host')
options=(--timeout 3600)

prepare() {
	# shellcheck source=tools/aheadcheck/programs.sh
	source "$TOP/tools/aheadcheck/programs.sh"
	prepare_aheadcheck "$1"
	prepare_fuzzer "$1"
}
