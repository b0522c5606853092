# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# boot_for selftests|perf stock|patched ARCH [TEST...]: prints what guest.sh does
boot_for() {
	local kind=$1 options=(--with perf)
	shift
	[[ $1 == stock ]] && options=(--stock --with perf-stock)
	[[ ! $LAB_VARIANT ]] || options+=(--variant "$LAB_VARIANT")
	# A second try goes by the instruction count, where the host's load has no say.
	[[ $kind == perf && $# -gt 2 ]] && options+=(--icount)
	# In real time, POWER's emulated counter makes stock 6.1 warn in remove_on_exec.
	[[ $kind == selftests && $2 == ppc64le ]] && options+=(--icount)
	# Without norandmaps QEMU would translate perf afresh each time that it starts.
	"$TOP/scripts/lab" run --no-build -k "$LAB_VERSION" -a "$2" --cpus 1 --timeout 1800 \
		--append norandmaps --in guest.sh --in left-out.sh --in "$2/selftests" "${options[@]}" \
		-- env SLOW="${NO_WORSE_SLOW:-}" bash guest.sh "$LAB_VERSION" "$kind" "${@:3}"
}

# boot_tests stock|patched ARCH [TEST...]
boot_tests() {
	boot_for selftests "$@" && boot_for perf "$@"
}
