#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null
source "$KTAP_HELPERS"

ktap_print_header
for file in debian/usr/bin/{gdb,rg,redis-check-rdb} debian/usr/lib/postgresql/15/bin/postgres \
	debian/usr/lib/jvm/java-17-openjdk-ppc64el/lib/server/libjvm.so \
	debian/usr/lib/powerpc64le-linux-gnu/lib{crypto.so.3,node.so.108,ruby-3.1.so.3.1}; do
	check "${file##*/}: none wrong, and at most 0.2% short" ./walkcheck -s 0.2 "$file"
done
ktap_done
