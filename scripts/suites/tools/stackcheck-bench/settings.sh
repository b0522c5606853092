# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads these
# How fast "stackcheck check" reads text, and in how much memory.
arches=(host)
tier=bench

prepare() {
	local root
	# shellcheck source=tools/stackcheck/tests/build.sh
	source "$TOP/tools/stackcheck/tests/build.sh"
	need /usr/bin/time:time
	stackcheck_build optimized >"$1/build"
	root=$(arch=s390x; load_arch; sysroot)
	python3 "$STACKCHECK/tests/walk.py" "$root/usr/lib/s390x-linux-gnu/libsqlite3.so.0" 20000 \
		>"$1/walks"
}
