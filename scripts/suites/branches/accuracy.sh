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

# The recordings are large, so they stay only if a test has failed.
judge_recordings() (
	cd "$1/../work" || return
	cp "$TOP/scripts/guest/ktap.sh" "$(ktap_helpers)" .
	KTAP_HELPERS=$PWD/ktap.sh OUT=$1 SYSROOT=$SYSROOT CROSS=$cross PYTHONPATH=$TOP/tools \
		PYTHONDONTWRITEBYTECODE=1 bash judge.sh >>../ktap
	rm -rf "$1"/*.data
)

finish() {
	judge_recordings "$1"
}
