#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null disable=SC2317 # check calls the function
source "$KTAP_HELPERS"

# Only wrong answers fail here. The suite scan-corpus limits those that are declined or amended.
# A file that was built without unwind tables would pass on its few stubs.
is_seldom_wrong() {
	./scancheck -w 0.001 -r 0 -a 100 -u 100 "$1" | tee score
	((PIPESTATUS[0] == 0)) && awk '$1 == "all" { exit $2 < 1000 }' score
}

ktap_print_header
for file in binaries/*/*; do
	check "${file#binaries/} is at most 0.001% wrong" is_seldom_wrong "$file"
done
ktap_done
