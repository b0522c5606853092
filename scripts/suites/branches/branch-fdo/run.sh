# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

clang=(clang-22 --target=s390x-linux-gnu -O2 -gline-tables-only -fdebug-info-for-profiling)
run=("$TOP/scripts/lab" run -a s390x --no-build ${LAB_VARIANT:+--variant "$LAB_VARIANT"})

record() {
	"${clang[@]}" -o program program.c &&
		"${run[@]}" --icount --in program --out . -- sh -c '
			perf record -o perf.data -q -B -e cpu-clock:u -b ./program >/lab/out/before &&
			perf script --show-mmap-events -F ip,brstack | grep / >/lab/out/branches.txt'
}

rebuild() {
	"${clang[@]}" -fprofile-sample-use=program.prof -o tuned program.c &&
		"${run[@]}" --in tuned -- ./tuned | cmp - before
}

# The counts at the two calls. clang infers them from the profile, so they are not 7 to 1.
clang_saw_the_odds() {
	"${clang[@]}" -fprofile-sample-use=program.prof -S -emit-llvm -o - program.c | awk '
		/call .*@(often|seldom)\(/ { match($0, /!prof ![0-9]+/)
			id[/@often/] = substr($0, RSTART + 6, RLENGTH - 6) }
		/branch_weights/ { weight[$1] = $NF + 0 }
		END {
			often = weight[id[1]]; seldom = weight[id[0]]
			print "often", often, "seldom", seldom
			exit !seldom || often < 4 * seldom
		}'
}

check "record" record
check "llvm-profgen" llvm-profgen-22 --binary program --perfscript branches.txt --format text \
	--output program.prof
check "clang builds with the profile, and the program computes the same" rebuild
check "clang knows which call is the common one" clang_saw_the_odds
ktap_done
