# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For the suites' settings: the host's build of the judge.

CORPUS=$TOP/tools/corpus

compile_judge() {
	make -j "$JOBS" -C "$CORPUS" O="$2" CFLAGS="$1" "$2/corpus-judge"
}

# corpus_judge CFLAGS: prints the program's path
corpus_judge() {
	local dir
	need gcc:gcc make:make python3:python3 /usr/include/elfutils/libdw.h:libdw-dev \
		/usr/include/zlib.h:zlib1g-dev
	dir=$CACHE/corpus/judge-$(cat "$CORPUS"/{Makefile,*.[ch],../stackcheck/*.[ch]} | digest "$1")
	cached "$dir" "building the corpus's judge" compile_judge "$1"
	echo "$dir/corpus-judge"
}
