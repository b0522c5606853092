# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The arm64 interpreter against the guest's CPU over ten million instructions.
arches=(arm64)
# The interpreter runs in user space here, so the kernel makes no difference.
versions=(7.3)
tier=all
options=(--cpus 1 --package g++ --timeout 43200)

prepare() {
	# shellcheck source=tools/aheadcheck/prepare.sh
	source "$TOP/tools/aheadcheck/prepare.sh"
	prepare_aheadcheck "$1"
}
