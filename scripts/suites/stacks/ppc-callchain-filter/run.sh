# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"

FILTER='\[unknown\] '
HELPER='bpf_user_rnd_u32 '
CALLERS='sk_filter_trim_cap unix_dgram_sendmsg '

# Leaves a line of names for each sample.
record() {
	perf record -q -g --kernel-callchains -e cpu-clock:k -F 3001 -o perf.data ./filter &&
		perf script -i perf.data -F ip,sym |
		awk -v RS= '{ for (i = 2; i <= NF; i += 2) printf "%s ", $i; print "" }' >chains
}

# continues FIRST REST: enough chains start with FIRST, and all of them go on with REST
continues() {
	grep "^$1" chains >chosen
	echo "$(wc -l <chosen) chains"
	! grep -v "^$1$2" chosen | cut -d' ' -f1-5 | sort | uniq -c | grep . &&
		(($(wc -l <chosen) >= 50))
}

check "the filter is recorded" record
check "a sample in the filter has its callers" continues "$FILTER" "$CALLERS"
check "a sample in its helper has the filter, and its callers" continues "$HELPER" "$FILTER$CALLERS"
ktap_done
