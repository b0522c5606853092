# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # the lab sets the variables
# For the settings of the suites that use tools/callcheck.

CASES=$TOP/scripts/suites/stacks/stack-cases

compile_callcheck() {
	make -C "$TOP/tools/callcheck" O="$1" CC="$CC" KERNEL="$(source_tree)"
}

# prepare_callcheck DIR: puts callcheck, its shell functions and the choice of cases there
prepare_callcheck() {
	local dir
	need make:make
	dir=$CACHE/stack-cases/callcheck-$arch-$(cat "$TOP"/tools/callcheck/Makefile \
		"$TOP"/{tools/{callcheck,corpus,stackcheck},selftests/perf_events/lib}/*.[ch] |
		digest "$CC")
	cached "$dir" "building callcheck for $arch" compile_callcheck
	cp "$dir/callcheck" "$CASES/judge.sh" "$1"
	echo "${STACK_CASES:-.}" >"$1/chosen"
}
