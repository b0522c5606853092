# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/suites/branches/speed.sh disable=SC2034,SC2154 # shared with the lab
# The settings that the suites of docs/branch-accuracy.md have in common. Their run.sh records in
# the guest. Their judge.sh prints the KTAP, on the host, which reads recordings far faster.

arches=("${ALL_ARCHES[@]}")
tier=all
options=(--icount --timeout 3600)
quicken=yes
source "$SUITE/../speed.sh"

# choose_cases DIR CASE...: list in DIR/cases those that $BRANCH_CASES matches
choose_cases() {
	printf '%s\n' "${@:2}" | grep -E -- "${BRANCH_CASES:-}" >"$1/cases" ||
		die "BRANCH_CASES matches none of: ${*:2}"
	# The guest divides its running times by this.
	number BRANCH_HASTE "${BRANCH_HASTE:-1}" >"$1/haste"
}

# compile OUTPUT ARG...
compile() {
	"$CC" -O2 -Wall -Wextra -Werror -D_GNU_SOURCE -I"$TOP/scripts/workloads" -o "$@"
}

# record_again FROM DIR: record each case whose result is close to its limit; false if none is.
# FROM is the directory that the lab's relative paths start from.
record_again() {
	local name result
	grep -ls 'close to the limit' ./*.result | cut -c3- | cut -d. -f1 | sort -u >close || :
	[[ -s close ]] || return
	for name in $(<close); do
		for result in "$name".*.result; do
			# A clear failure stands.
			if grep -qx 0 "$result.status" || grep -q 'close to the limit' "$result"; then
				sed "s/^/$result: /" "$result"
				rm "$result"
			fi
		done
	done
	mv cases all-cases
	mv close cases
	if ! (cd "$1" && out=$2 && boot bash run.sh); then
		cat verdicts >>../ktap
		die "could not record again: $(<cases)"
	fi
	mv all-cases cases
}

# A case whose result is close to its limit, on either side, gets up to four times the samples.
# The recordings are large, so they stay only if a test has failed.
finish() (
	local round status from=$PWD
	cd "$1/../work" || return
	cp "$TOP/scripts/guest/ktap.sh" "$(ktap_helpers)" "$TOP/scripts/suites/branches/results.sh" .
	for round in 1 2 3 4; do
		status=0
		KTAP_HELPERS=$PWD/ktap.sh OUT=$1 SYSROOT=$SYSROOT CROSS=$cross PYTHONPATH=$TOP/tools \
			PYTHONDONTWRITEBYTECODE=1 bash judge.sh >verdicts || status=$?
		if ((round == 4)) || ! record_again "$from" "$1/again.$round"; then break; fi
	done
	cat verdicts >>../ktap
	((status)) || rm -rf "$1"/*.data "$1"/again.*
	return $status
)
