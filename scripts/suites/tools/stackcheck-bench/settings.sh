# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads these
# How fast "stackcheck check" reads text, in how much memory, and with how many mappings.
arches=(host)
tier=bench

prepare() {
	local root library shape count
	# shellcheck source=tools/stackcheck/tests/build.sh
	source "$TOP/tools/stackcheck/tests/build.sh"
	need /usr/bin/time:time
	stackcheck_build optimized >"$1/build"
	root=$(arch=s390x; load_arch; sysroot)
	library=$root/usr/lib/s390x-linux-gnu/libsqlite3.so.0
	python3 "$STACKCHECK/tests/walk.py" "$library" 20000 >"$1/walks"
	mkdir "$1/mappings"
	for shape in ascending descending shuffled overlapping files forks; do
		for count in 6000 60000; do
			python3 "$STACKCHECK/tests/mappings.py" "$library" $shape $count \
				>"$1/mappings/$shape.$count"
		done
	done
}
