#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null
source "$KTAP_HELPERS"

# Only clang's tables, which leave out every epilogue, need more amendments than this.
for_gcc=(-a 2)

ktap_print_header
check "each of Debian's binaries is within its limits" ./scancheck "${for_gcc[@]}" \
	debian/usr/lib/s390x-linux-gnu/{ld64.so.1,lib{c,m,stdc++}.so.6,libsqlite3.so.0} \
	debian/usr/lib/s390x-linux-gnu/lib{lzma.so.5,zstd.so.1,glib-2.0.so.0,opencsd.so.1} \
	debian/usr/bin/{bash,perl,python3.11,sqlite3,xz,s390x-linux-gnu-ld.gold}
check "each of GCC's builds is within its limits" ./scancheck "${for_gcc[@]}" compiled/gcc-*
check "each of clang's builds is within its limits" ./scancheck compiled/clang-*
ktap_done
