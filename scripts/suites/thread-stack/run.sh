#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null
source "$KTAP_HELPERS"

perf=/opt/perf/bin/perf

ktap_print_header
# perf's exit status does not say whether a case ran, so look for each one's verdict.
"$perf" test list "Thread stack" 2>&1 | sed -En 's/^ *[0-9]+[.:] *[0-9]+: //p' >cases
"$perf" test --dont-fork -v "Thread stack" 2>&1 | sed -E 's/ +: /: /' >log
check "perf lists the suite" test -s cases
while read -r name; do
	check "$name" grep -qF ": $name: Ok" log
done <cases
((KTAP_CNT_FAIL == 0)) || sed 's/^/# /' log
ktap_done
