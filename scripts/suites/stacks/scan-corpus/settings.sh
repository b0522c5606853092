# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The s390 code scanner against .eh_frame, at every instruction of Debian's and of fresh code.

arches=(host)
tier=all

declare -gA configurations=(
	[gcc-O0]="-O0 -march=z13"
	[gcc-O2]="-O2 -march=z13"
	[gcc-Os]="-Os -march=z13"
	[gcc-z16]="-O2 -march=z16 -mbackchain -fstack-protector-strong -fstack-clash-protection"
	[gcc-expolines]="-O2 -march=z14 -mindirect-branch=thunk -mfunction-return=thunk"
	[gcc-packed]="-O2 -march=z13 -mpacked-stack"
	[clang-O0]="-O0 -march=z13"
	[clang-O2]="-O2 -march=z13"
	[clang-Os]="-Os -march=z13"
	[clang-z15]="-O2 -march=z15 -mbackchain -fstack-protector-strong"
	[clang-packed]="-O2 -march=z13 -mpacked-stack"
)

# Kconfig and dtc are plain C with many switches, and with die() everywhere.
compile_corpus() {
	local cc=(s390x-linux-gnu-gcc) flags
	[[ $setup == clang* ]] && cc=(clang --target=s390x-linux-gnu)
	read -ra flags <<<"${configurations[$setup]}"
	"${cc[@]}" "${flags[@]}" -w -shared -fPIC -fasynchronous-unwind-tables -o "$1/$setup" \
		-Wl,--allow-multiple-definition -I"$src"/{include,dtc/libfdt} -DNO_YAML \
		"$src"/kconfig/{confdata,expr,menu,preprocess,symbol}.c \
		"$src"/dtc/{checks,flattree,livetree,treesource}.c "$SUITE"/{awkward.c,exceptions.cc}
}

prepare() {
	local setup src dir
	need gcc:gcc make:make clang:clang s390x-linux-gnu-g++:g++-s390x-linux-gnu \
		/usr/include/elfutils/libdw.h:libdw-dev
	make -s -C "$TOP/tools/scancheck" CC=gcc O="$1"
	ln -s "$(arch=s390x && load_arch && sysroot)" "$1/debian"
	src=$(source_tree)/scripts
	mkdir "$1/compiled"
	for setup in "${!configurations[@]}"; do
		dir=$CACHE/scan-corpus/$setup-$(cat "$SUITE"/*.{c,cc,h} | digest "${configurations[$setup]}")
		cached "$dir" "compiling the scanner's corpus: $setup" compile_corpus
		cp "$dir/$setup" "$1/compiled"
	done
}
