# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The s390 code scanner on the host: some of Debian's code against .eh_frame, and fuzzing.

arches=(host)

prepare() {
	need gcc:gcc make:make clang:clang /usr/include/elfutils/libdw.h:libdw-dev \
		s390x-linux-gnu-gcc:gcc-s390x-linux-gnu \
		/usr/lib/llvm-14/lib/clang/14.0.6/lib/linux:libclang-rt-14-dev
	make -s -C "$TOP/tools/scancheck" CC=gcc O="$1" "$1"/{scancheck,stale,fuzz}
	s390x-linux-gnu-gcc -shared -nostdlib -o "$1/amendments" "$SUITE/amendments.S"
	ln -s "$(arch=s390x && load_arch && sysroot)" "$1/debian"
}
