# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2153,SC2154 # shared with the lab
# The lab itself, with guests that really fail in each way.
arches=(host)

prepare() {
	for arch in "${ARCHES[@]}"; do
		(load_arch && parts=(modules) && build_all)
	done
}
