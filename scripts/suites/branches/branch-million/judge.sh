# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

check "no false entry in a million" stackcheck check --sysroot "$SYSROOT" --vdso "$OUT/vdso.so" \
	--min-branches 1000000 --max-wrong 0 --examples 3 "$OUT/perf.data"
ktap_done
