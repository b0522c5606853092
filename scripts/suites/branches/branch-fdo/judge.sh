# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"

# profile PROGRAM RECORDING OPTION...: writes RECORDING.prof
profile() {
	llvm-profgen-22 --binary "$1" --perfdata "$OUT/$2.data" --output "$2.prof" "${@:3}"
}

# rebuild PROGRAM RECORDING
rebuild() {
	clang -fprofile-sample-use="$2.prof" -o tuned "$1.c" &&
		in-guest --in tuned -- ./tuned | cmp - "$OUT/$1.out"
}

# The counts at the two calls. clang infers them from the profile, so they are not 7 to 1.
clang_saw_the_odds() {
	clang -fprofile-sample-use="$1.prof" -S -emit-llvm -o - program.c | awk '
		/call .*@(often|seldom)\(/ { match($0, /!prof ![0-9]+/)
			id[/@often/] = substr($0, RSTART + 6, RLENGTH - 6) }
		/branch_weights/ { weight[$1] = $NF + 0 }
		END {
			often = weight[id[1]]; seldom = weight[id[0]]
			print "often", often, "seldom", seldom
			exit !seldom || often < 4 * seldom
		}'
}

# In what llvm-profgen reads, a sample with no branches comes just before the first with some.
starts_empty() {
	local pid
	pid=$(perf script -i "$OUT/late.data" --comms program -F pid | awk 'NR == 1 { print $1 }')
	perf script -i "$OUT/late.data" --pid "$pid" --show-mmap-events -F ip,brstack | awk '
		!found && !/PERF_RECORD/ && /\// { found = 1; empty = fields == 1 }
		{ fields = NF }
		END { exit !empty }'
}

# Every context that the program has, and no other
contexts_are_true() {
	profile contexts contexts --format text --gen-cs-nested-profile=0 --csspgo-preinliner=0 \
		--csprof-merge-cold-context=0 || return
	sed -n 's/:[0-9.]* @//g; s/^\[\(.*\)\].*/\1/p' contexts.prof | sort -u |
		diff - <(printf 'main%s\n' '' ' west'{,' choose'{,' left'}} ' east'{,' choose'{,' right'}} | sort)
}

check "llvm-profgen reads a plain recording" profile program plain
check "clang builds with the profile, and the program computes the same" rebuild program plain
check "clang knows which call is the common one" clang_saw_the_odds plain

check "a recording starts with empty stacks" starts_empty
check "llvm-profgen reads that too" profile program late
check "clang knows the common call from that too" clang_saw_the_odds late

if [[ -e contexts ]]; then
	check "history placement gives the true contexts" contexts_are_true
	check "llvm-profgen makes a context-sensitive profile" profile contexts contexts
	check "clang builds with that, and the program computes the same" rebuild contexts contexts
fi
ktap_done
