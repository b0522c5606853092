# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=/dev/null disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"
source ./common.sh

# The kernel counts an event each time that a CPU goes offline or comes back.
HOTPLUGS=/sys/kernel/uevent_seqnum

# The directory of selftests that takes the least time here, and two of its programs
case $(uname -m) in
s390x | ppc64le) SHORT=callchain BROKEN=calls_test SOUND=signals_test ;;
x86_64 | aarch64) SHORT=branch_stack BROKEN=record_test SOUND=open_test ;;
esac

# parts_of GROUP
parts_of() {
	awk -F '\t' -v group="$1" '$2 ~ group { print $1 }' "$TOP/root/machine/parts"
}

plan() {
	gives 0 --plan && no_report && says '^  branch_stack \(selftests\)' &&
		says '^  branch-bench \(benchmarks\)' && says 'hotplug_test: it runs only with --disruptive'
}

# keeping NAME CMD...: the report goes to the host, for whoever wants to read it
keeping() {
	"${@:2}"
	local status=$?
	cp "$REPORTS"/* "/lab/out/$1"
	return $status
}

# all_ran GROUP
all_ran() {
	local part parts
	parts=$(parts_of "$1")
	[[ $parts ]] || return
	for part in $parts; do
		reports "^  passed +$part: " "^ +[0-9]+ s  $part$" || return
	done
}

every_selftest() {
	local test
	while read -r test; do
		test=${test#perf_events/}
		reports "^  passed +${test/:/: }: " || return
	done <"$TOP/root/opt/selftests/kselftest-list.txt"
}

nothing_disruptive() {
	local part
	cmp hotplugs $HOTPLUGS || return
	for part in $(parts_of disruptive); do
		reports "$part: it runs only with --disruptive" || return
		! reports "^== Output of $part" >/dev/null || return
	done
}

costs() {
	case $(uname -m) in
	s390x | ppc64le) reports 'branch-bench: .* [1-9][0-9.]* ns one more trap' || return ;;
	esac
	reports 'branch-bench: .* [1-9][0-9.]* ns a null system call' \
		'branch-bench: .* [1-9][0-9.]* ns a recorded branch' && ! reports ' instructions  ' >/dev/null
}

disruptive() {
	gives 0 --disruptive --only disruptive && all_ran disruptive && ! cmp -s hotplugs $HOTPLUGS
}

failing_selftest() {
	cp /usr/bin/false "$TOP/root/opt/selftests/perf_events/$SHORT/$BROKEN" &&
		gives 1 --only "$SHORT" && says '^FAILED' &&
		reports "^  failed +$SHORT: $BROKEN" "^  passed +$SHORT: $SOUND"
}

check "the guest has no tests of its own" test -z "$(ls /opt)"
check "the tarball unpacks" unpack
check "--plan says what would run, and runs nothing" plan
cat $HOTPLUGS >hotplugs
check "the check passes, and leaves the machine as it was" keeping report.txt gives 0
check "it says so" says '^PROVEN, but for the disruptive tests'
check "the report describes the machine and the programs" reports "Linux version $(uname -r)" \
	'^  CPUs online: 0-1$' '^  perf_sw_branch_depth: 16$' '^ +sqlite3 3\.[0-9]+' '^  PROVEN'
check "it has results for every selftest" every_selftest
check "and for every other part" all_ran 'accuracy|benchmarks'
check "its costs are in nanoseconds" costs
check "nothing disruptive ran" nothing_disruptive
check "when asked for, the disruptive tests run and pass" keeping disruptive.txt disruptive
check "a selftest that fails makes the check fail" failing_selftest
ktap_done
