# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"

if [[ $(uname -m) != x86_64 ]]; then
	ktap_test_skip "an x86-64 host"
	ktap_done
fi

# As /usr/bin/*-19, perf2bolt writes no profile, and llvm-bolt finds no runtime library.
PATH=$PATH:/usr/lib/llvm-19/bin

recorded() {
	perf script -i "$OUT/branches.data" -F ip,brstack | awk '
		{ entries += NF - 1; empty += NF == 1 }
		END { print NR, "samples,", entries, "branches,", empty, "empty stacks"; exit !entries }' &&
		echo "$(perf script -i "$OUT/samples.data" -F ip | wc -l) plain samples"
}

clang_branches() {
	llvm-profgen-22 --binary plain --perfdata "$OUT/branches.data" --output branches.prof &&
		bash build.sh clang-branches -fprofile-sample-use=branches.prof
}

# llvm-profgen reads no plain samples, but takes counts of address ranges. Each is one instruction.
clang_samples() {
	perf script -i "$OUT/samples.data" -F ip,dso | awk '
		$2 ~ /\/plain\)$/ && !count[$1]++ { ranges++ }
		END { print ranges; for (ip in count) print ip "-" ip ":" count[ip]; print 0 }' >ranges &&
		llvm-profgen-22 --binary plain --unsymbolized-profile ranges --use-offset=0 \
			--output samples.prof &&
		bash build.sh clang-samples -fprofile-sample-use=samples.prof
}

clang_instrumented() {
	bash build.sh counting -fprofile-generate &&
		LLVM_PROFILE_FILE=lua.profraw ./counting work.lua 1 >/dev/null &&
		llvm-profdata-22 merge -o lua.profdata lua.profraw &&
		bash build.sh clang-instrumented -fprofile-use=lua.profdata
}

# bolt PROFILE
bolt() {
	llvm-bolt plain -o "bolt-$1" -data "$1.fdata" -reorder-blocks=ext-tsp \
		-reorder-functions=cdsort -split-functions -split-all-cold
}

bolt_branches() {
	perf2bolt -p "$OUT/branches.data" -o branches.fdata plain && bolt branches
}

bolt_samples() {
	perf2bolt -nl -p "$OUT/samples.data" -o samples.fdata plain && bolt samples
}

bolt_instrumented() {
	llvm-bolt plain -o counting -instrument -instrumentation-file="$PWD/instrumented.fdata" &&
		./counting work.lua 1 >/dev/null && bolt instrumented
}

check "the guest recorded branches" recorded
check "llvm-profgen and clang, with branch stacks" clang_branches
check "llvm-profgen and clang, with plain samples" clang_samples
check "clang, with its instrumentation" clang_instrumented
check "perf2bolt and BOLT, with branch stacks" bolt_branches
check "perf2bolt and BOLT, with plain samples" bolt_samples
check "BOLT, with its instrumentation" bolt_instrumented
# A copy can save nothing, so it shows the noise.
cp plain copy
check "all builds compute the same" python3 race.py "${FDO_ROUNDS:-150}" plain copy \
	{clang,bolt}-{branches,samples,instrumented} -- work.lua 2
ktap_done
