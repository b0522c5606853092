# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh disable=SC2154,SC2317
source "$KTAP_HELPERS"
# shellcheck source=scripts/touched/touched.sh
source "$TOP/scripts/touched/touched.sh"

compile() {
	configure
	resumable "$obj" make_wanted "$(object_names <sources)" "$PWD/built" C=2 \
		CHECK="$(linters)/sparse" CF=-Wsparse-error
}

finds_nothing() {
	load_config x86-64+look-ahead
	(cd "$TOP" && find arch kernel -path '*look_ahead*.c') | sort >sources
	in_tree "$TIP" compile >log 2>&1 || { cat log && false; }
	# Kbuild carries on without a sparse that it finds too old.
	sed -n 's/^  CHECK   \(.*look_ahead.*\)/\1/p' log | sed "s|^$src/||" | sort | diff sources -
	cat sources
}

must "x86-64: W=1 and sparse find nothing" finds_nothing
ktap_done
