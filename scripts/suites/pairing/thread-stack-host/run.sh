#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"

covers() {
	gcov --no-output thread-stack.o | awk -F '[:%]' -v least="$1" '
		file ~ /util\/thread-stack\.c/ { print; percent = $2 }
		{ file = $0 }
		END { exit !(percent >= least) }'
}

ktap_print_header
mapfile -t cases < <(./driver)
for i in "${!cases[@]}"; do
	check "${cases[i]}" ./driver "$i"
done
check "at least 90% of the lines of thread-stack.c ran" covers 90
ktap_done
