#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null
source "$KTAP_HELPERS"

# Only wrong answers fail here. The suite scan-corpus limits those that are declined or amended.
ktap_print_header
for file in binaries/*/*; do
	check "${file#binaries/} is at most 0.001% wrong" \
		./scancheck -w 0.001 -r 0 -a 100 -u 100 "$file"
done
ktap_done
