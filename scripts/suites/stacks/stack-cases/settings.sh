# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 source=/dev/null # shared with the lab
# Small programs whose calls are known, each of a kind that misleads an unwinder.
# STACK_CASES is a regular expression for the tests to run.

options=(--icount --with stackcheck)

# program NAME SOURCE FLAG...
program() {
	"$CC" -O2 -Wall -Werror -D_GNU_SOURCE -o "$built/$1" "$SUITE/cases/$2" "${@:3}"
}

compile_for_s390x() {
	local name
	program computed-goto-expolines computed-goto.c -march=z13 -mindirect-branch=thunk \
		-mfunction-return=thunk
	program cold-handler-expolines cold-handler.c -freorder-blocks-and-partition -DNO_CALL \
		-march=z13 -mindirect-branch=thunk -mfunction-return=thunk
	program table-tail-call-fentry table-tail-call.c -pg -mfentry -Wl,-z,now
	for name in computed-goto fetch-fault idle-callers long-function stack-switch swapcontext \
		threads-switch; do
		program "$name-backchain" "$name.c" -mbackchain
	done
	for name in cold-handler cold-part; do
		program "$name-backchain" "$name.c" -freorder-blocks-and-partition -mbackchain
	done
	program signal-storm signal-storm.c
	program stack-clash-backchain stack-clash.c -fstack-clash-protection -mbackchain
	program deep-backchain deep.c -mbackchain
	program deep-backchain.so deep-library.c -shared -fPIC -mbackchain -DPAST_BUDGET
}

compile_cases() {
	local built=$1 name tail_calls=()
	for name in computed-goto deep fetch-fault idle-callers jit-stub lifecycle long-function \
		reloaded-plugin stack-switch stale-word swapcontext \
		threaded-interpreter threads-switch uretprobes variable-frame; do
		program "$name" "$name.c"
	done
	program checked-interpreter checked-interpreter.c -O1
	program cold-handler cold-handler.c -freorder-blocks-and-partition
	program cold-handler-late cold-handler.c -freorder-blocks-and-partition -DLATE_SAVE
	program cold-handler-leaf cold-handler.c -freorder-blocks-and-partition -DNO_CALL
	program cold-loop cold-loop.c -freorder-blocks-and-partition -fno-ipa-icf
	program cold-part cold-part.c -freorder-blocks-and-partition
	program cold-part-buffer cold-part.c -freorder-blocks-and-partition -DBUFFER=200
	program deep.so deep-library.c -shared -fPIC
	program prologue-helpers prologue-helpers.c -Os
	program small.so plugin.c -shared -fPIC -DSIZE=16
	program large.so plugin.c -shared -fPIC -DSIZE=216
	program stack-clash stack-clash.c -fstack-clash-protection
	# For older POWER CPUs, GCC makes no tail call through a pointer.
	[[ $arch != ppc64le ]] || tail_calls=(-mcpu=power10)
	program table-tail-call table-tail-call.c "${tail_calls[@]}"
	program table-tail-call-pg table-tail-call.c "${tail_calls[@]}" -pg
	program throw throw.cc -l:libstdc++.so.6 -shared-libgcc
	clang --target="$TRIPLET" --sysroot="$SYSROOT" -O2 -fPIE -c -o "$built/clang.o" \
		"$SUITE/cases/threaded-interpreter.c"
	"$CC" -o "$built/threaded-interpreter-clang" "$built/clang.o"
	[[ $arch != s390x ]] || compile_for_s390x
}

prepare() {
	local dir
	need clang:clang "${cross}g++:g++-$TRIPLET"
	source "$SUITE/build.sh"
	prepare_callcheck "$1"
	dir=$CACHE/stack-cases/$arch-$(cat "$SUITE"/{settings.sh,cases/*} | digest "$CC")
	cached "$dir" "compiling the stack cases for $arch" compile_cases
	cp "$dir"/* "$1"
}
