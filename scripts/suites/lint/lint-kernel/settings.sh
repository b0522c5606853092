# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2153,SC2154 # shared with the lab
# Our kernel files under W=1 and sparse, through the top-level Kbuild.
arches=(host)

check_files() {
	update_kernel
	mkdir -p "$obj/.lab-lint"
	# Kbuild deletes an object that fails, so only files that have passed are left out next time.
	kmake -s M="$TOP" MO="$obj/.lab-lint" W=1 KCFLAGS=-Werror C=1 CHECK="$(linters)/sparse" \
		CF=-Wsparse-error modules >"$1" 2>&1 || echo "make failed" >>"$1"
	find "$obj/.lab-lint" -name '*.o' -printf '%P\n' >"$1.objects"
}

prepare() {
	for arch in "${ALL_ARCHES[@]}"; do
		(load_arch && long_build check_files "$1/$arch.log")
	done
}
