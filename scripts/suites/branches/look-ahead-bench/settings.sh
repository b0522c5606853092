# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# What a branch costs by looking ahead, with real breakpoints, and by stepping.
arches=(host)
tier=bench
skips=('an x86-64 host')
options=(--timeout 3600)

prepare() {
	# shellcheck source=tools/aheadcheck/prepare.sh
	source "$TOP/tools/aheadcheck/prepare.sh"
	prepare_aheadcheck "$1"
	[[ $(host_arch) != x86_64 ]] || aheadcheck_make x86_64 "$1" "$1/aheadbench"
}
