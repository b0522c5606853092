# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"

build_from_samples() {
	echo "$(perf script -i "$OUT/lua.data" -F ip | wc -l) samples"
	llvm-profgen-22 --binary plain --perfdata "$OUT/lua.data" --output lua.prof &&
		bash build.sh sample-fdo -fprofile-sample-use=lua.prof
}

build_from_counters() {
	llvm-profdata-22 merge -o lua.profdata "$OUT/lua.profraw" &&
		bash build.sh instrumented-pgo -fprofile-use=lua.profdata
}

compare() {
	local builds=(plain sample-fdo instrumented-pgo)
	in-guest --in={count.sh,work.lua} "${builds[@]/#/--in=}" -- bash count.sh "${builds[@]}" | awk '
		NR == 1 { plain = $2; answer = $3 }
		{ printf "%-16s %6.1f million instructions, %4.1f%% fewer\n", $1, $2 / 1e6, 100 - 100 * $2 / plain }
		$3 != answer { wrong = 1; print $1, "computes", $3, "and not", answer }
		END { exit wrong || NR != 3 }'
}

check "a build from branch stacks" build_from_samples
check "a build from instrumentation" build_from_counters
check "all three builds compute the same" compare
ktap_done
