#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null
source "$KTAP_HELPERS"

ktap_print_header
check "Debian's binaries: 99% right, 0.01% wrong" ./scancheck \
	debian/usr/lib/s390x-linux-gnu/{ld64.so.1,lib{c,m,stdc++}.so.6,libsqlite3.so.0} \
	debian/usr/lib/s390x-linux-gnu/lib{lzma.so.5,zstd.so.1,glib-2.0.so.0,opencsd.so.1} \
	debian/usr/bin/{bash,perl,python3.11,sqlite3,xz,s390x-linux-gnu-ld.gold}
check "GCC's code: 99% right, 0.01% wrong" ./scancheck compiled/gcc-*
check "clang's code: 99% right, 0.01% wrong" ./scancheck compiled/clang-*
ktap_done
