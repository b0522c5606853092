# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/suites/branches/clang.sh disable=SC2034,SC2154
# The recipes of docs/branch-profiles.md: a recording becomes a profile that clang uses.
source "$SUITE/../clang.sh"

prepare() {
	provide_commands "$1"
	clang -o "$1/program" "$1/program.c"
	# On s390x, llvm-profgen takes a return for a jump, and so makes up contexts.
	[[ $arch == s390x ]] || clang -o "$1/contexts" "$1/contexts.c"
}
