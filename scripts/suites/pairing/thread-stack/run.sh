#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null
source "$KTAP_HELPERS"

PATH=/opt/perf/bin:$PATH

ktap_print_header
# Given a name, the older tools run only the cases that have it too.
perf test list "Thread stack" >cases 2>&1
number=$(sed -En 's/^ *([0-9]+): Thread stack$/\1/p' cases)
check "perf test runs" bash -c "perf test ${number:-0} >log 2>&1"
# perf's exit status does not say whether a case ran, so look at each one's verdict.
sed -En '/: Running/d; s/^ *[0-9]+\. *[0-9]+: (.*[^ ]) *: (.*)/\2|\1/p' log >verdicts
check "perf has the suite" test -s verdicts
check "every case has a verdict" \
	test "$(wc -l <verdicts)" = "$(grep -cE "^ *${number}[.:] *[0-9]+:" cases)"
while IFS='|' read -r verdict name; do
	if [[ $verdict == Ok ]]; then ktap_test_pass "$name"; else ktap_test_fail "$name"; fi
done <verdicts
((KTAP_CNT_FAIL == 0)) || perf test --dont-fork -v "${number:-0}" 2>&1 | sed 's/^/# /'
ktap_done
