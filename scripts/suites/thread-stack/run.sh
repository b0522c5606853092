#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null
source "$KTAP_HELPERS"

ktap_print_header
check "perf test runs" bash -c '/opt/perf/bin/perf test --dont-fork "Thread stack" >log 2>&1'
# perf's exit status does not say whether a case ran, so look at each one's verdict.
sed -En 's/^ *[0-9]+\. *[0-9]+: (.*[^ ]) *: (.*)/\2|\1/p' log >verdicts
check "perf has the suite" test -s verdicts
while IFS='|' read -r verdict name; do
	if [[ $verdict == Ok ]]; then ktap_test_pass "$name"; else ktap_test_fail "$name"; fi
done <verdicts
((KTAP_CNT_FAIL == 0)) || /opt/perf/bin/perf test --dont-fork -v "Thread stack" 2>&1 | sed 's/^/# /'
ktap_done
