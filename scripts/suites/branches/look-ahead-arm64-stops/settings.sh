# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# How many stops a branch needs on arm64, with the guest's breakpoints.
arches=(arm64)
tier=bench
options=(--cpus 1 --package g++ --timeout 3600)

prepare() {
	# shellcheck source=tools/aheadcheck/prepare.sh
	source "$TOP/tools/aheadcheck/prepare.sh"
	prepare_aheadcheck "$1"
}
