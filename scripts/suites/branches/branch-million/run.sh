# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

lab=$TOP/scripts/lab

million() {
	"$lab" run -a "$1" --no-build ${LAB_VARIANT:+--variant "$LAB_VARIANT"} --icount \
		--timeout 1100 --with stackcheck --out "$1" \
		--in record.sh --in queries.sql --in work.sh --in work.py -- bash record.sh &&
		checker/stackcheck check --sysroot "$("$lab" sysroot -a "$1")" --vdso "$1/vdso.so" \
			--min-branches 1000000 --max-wrong 0 "$1/perf.data"
}

for arch in $LAB_ARCHES; do
	check "$arch: no false entry in a million" million "$arch"
done
ktap_done
