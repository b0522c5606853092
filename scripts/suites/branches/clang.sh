# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/suites/branches/accuracy.sh disable=SC2034,SC2154
# The settings of the suites that follow docs/branch-profiles.md. Their run.sh records in the
# guest. Their judge.sh makes profiles and builds with them on the host, and has these commands:
#
#   clang ARG...           clang for the guest, with the recipe's options
#   perf                   our perf, which llvm-profgen runs
#   in-guest OPTION... CMD "lab run" on the suite's kernel
source "$SUITE/../accuracy.sh"
arches=("${ARCHES[@]}")

# command_for DIR NAME WORD...: DIR/NAME runs the words, and then its own arguments
command_for() {
	printf '#!/bin/bash\nexec %s"$@"\n' "$(printf '%q ' "${@:3}")" >"$1/$2"
	chmod +x "$1/$2"
}

# host_perf DIR: as little of our perf as reads a recording, for the host
host_perf() {
	local src out=$CACHE/objects/perf-host
	local without=(NO_{RUST,LIBPYTHON,JEVENTS,LIBLLVM,SLANG,CAPSTONE,JVMTI,SHELLCHECK}"=1"
		NO_{LIBBPF,LIBTRACEEVENT}"=1")
	src=$(version=${VERSIONS[0]} tree='' source_tree)
	mkdir -p "$out/obj"
	# Checkouts share the objects, so make has to see a change of content as a newer file.
	# shellcheck disable=SC2046 # the manifest has wildcards
	(cd "$src" && rsync -rlcR --delete $(<tools/perf/MANIFEST) "$out/src")
	logged "building perf for the host" resumable "$out" \
		make -C "$out/src/tools/perf" -f Makefile.perf -j"$JOBS" O="$out/obj" WERROR=0 \
		"${without[@]}" DEBUG=1 EXTRA_CFLAGS="-O0 -g0" "$out/obj/perf"
	cp "$out/obj/perf" "$1"
}

# provide_clang DIR: only the first of the commands
provide_clang() {
	local bin=$1/../bin march=()
	need clang-22:clang-22 llvm-profgen-22:llvm-22
	mkdir "$bin"
	[[ $arch != s390x ]] || march=(-march=z10)
	command_for "$bin" clang clang-22 --target="$TRIPLET" --sysroot="$SYSROOT" \
		--gcc-install-dir="$(dirname "$("${cross}gcc" -print-libgcc-file-name)")" \
		-O2 "${march[@]}" -gline-tables-only -fdebug-info-for-profiling
	PATH=$(realpath "$bin"):$PATH
}

# provide_commands DIR
provide_commands() {
	local bin=$1/../bin kernel=(-k "$version" ${variant:+--variant "$variant"})
	need gcc:gcc make:make flex:flex bison:bison rsync:rsync pkg-config:pkg-config \
		/usr/include/gelf.h:libelf-dev
	provide_clang "$1"
	command_for "$bin" in-guest "$TOP/scripts/lab" run -a "$arch" "${kernel[@]}" --no-build \
		${image:+--kernel "$image"} ${tree:+--tree "$tree"} --icount
	locked perf-host host_perf "$bin"
}

# provide_lua DIR: the interpreter's source, in DIR/src
provide_lua() {
	get_part lua
	mkdir "$1/src"
	cp "$(objects lua)"/src/*.[ch] "$1/src"
	rm "$1/src/luac.c"
}
