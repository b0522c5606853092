# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2153 # shared with the lab
# The lab itself, with guests that really fail in each way.
arches=(host)

prepare() {
	for arch in "${ARCHES[@]}"; do
		(
			load_arch
			parts=(modules) && build_all
			mkdir "$1/$arch"
			"$(guest_cross)gcc" -O1 -Wall -Wextra -Werror -o "$1/$arch/a <spin> &  ééé" "$SUITE/spin.c"
		)
	done
}
