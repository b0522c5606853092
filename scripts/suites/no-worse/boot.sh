# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# boot_tests stock|patched ARCH [TEST...]: prints what guest.sh does.
# Tests that are named run by the instruction count, where the host's load has no say.
boot_tests() {
	local options=(--with perf)
	[[ $1 == stock ]] && options=(--stock --with perf-stock)
	(($# > 2)) && options+=(--icount)
	# Without norandmaps QEMU would translate perf afresh each time that it starts.
	"$TOP/scripts/lab" run --no-build -k "$LAB_VERSION" -a "$2" --cpus 1 --timeout 1800 \
		--append norandmaps --in guest.sh --in left-out.sh --in "$2/selftests" "${options[@]}" \
		-- env SLOW="${NO_WORSE_SLOW:-}" bash guest.sh "$LAB_VERSION" "${@:3}"
}
