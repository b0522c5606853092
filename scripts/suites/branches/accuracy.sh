# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/suites/branches/speed.sh disable=SC2034,SC2154 # shared with the lab
# The settings that the suites of docs/branch-accuracy.md have in common. Their run.sh records in
# the guest. Their judge.sh prints the KTAP, on the host, which reads recordings far faster.

arches=("${ALL_ARCHES[@]}")
tier=all
options=(--icount --timeout 3600)
source "$SUITE/../speed.sh"

# choose_cases DIR CASE...: list in DIR/cases those that $BRANCH_CASES matches
choose_cases() {
	printf '%s\n' "${@:2}" | grep -E -- "${BRANCH_CASES:-}" >"$1/cases" ||
		die "BRANCH_CASES matches none of: ${*:2}"
	# The guest divides its running times by this.
	number BRANCH_HASTE "${BRANCH_HASTE:-1}" >"$1/haste"
}

# quicken_kernel DIR: boot a copy of the s390x kernel that QEMU runs ten times as fast
#
# Without facility 193, which QEMU lacks, the kernel returns from each interrupt and system call by
# a branch to an LPSWE in the lowcore. QEMU has to translate that anew after every interrupt. The
# copy has the LPSWE in place of the branch, as a machine with that facility has an LPSWEY.
quicken_kernel() {
	[[ $arch == s390x && ! $image ]] || return 0
	build=no get_part kernel "$1/../kernel"
	image=$1/../kernel/image
	# "b 0x400; nopr" becomes "lpswe 0x290; nopr". A compressed kernel stays as it is.
	perl -0777 -pi -e 's/\x47\xf0\x04\x00\x07\x00/\xb2\xb2\x02\x90\x07\x00/g' "$image"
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
	rm -rf "$1"/*.data ../kernel
)

finish() {
	judge_recordings "$1"
}
