# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The x86-64 interpreter against the real CPU over ten million instructions, and longer fuzzing.
arches=(host)
tier=all
skips=('an x86-64 host')
options=(--timeout 3600)

prepare() {
	# shellcheck source=tools/aheadcheck/prepare.sh
	source "$TOP/tools/aheadcheck/prepare.sh"
	prepare_aheadcheck "$1"
	[[ $(host_arch) != x86_64 ]] || prepare_fuzzers "$1"
}
