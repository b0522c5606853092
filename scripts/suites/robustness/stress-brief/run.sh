# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"
# shellcheck source=scripts/suites/robustness/stress/guest.sh
source ./guest.sh

mix() {
	./stress --seed 1 --seconds 10 | tee mix.txt | sed 's/^# //'
}

# choices_of FILE: the digest of the first round's choices in the member "signals"
choices_of() {
	awk '$2 == "signals" { print $NF }' "$1" | grep .
}

# chooses OPERATOR SEED: compare the member's choices on its own with those that it made in the mix
chooses() {
	local alone mixed
	./stress --seed "$2" --seconds 0 --only signals >alone.txt &&
		alone=$(choices_of alone.txt) && mixed=$(choices_of mix.txt) &&
		test "$alone" "$1" "$mixed"
}

takes_enough_samples() {
	./stress --seed 1 --seconds 0 --samples 2000 --only faults |
		awk '$2 == "total" { print; enough = $6 >= 2000 } END { exit !enough }'
}

# fails STATUS MESSAGE ARGUMENT...
fails() {
	local status=0
	./stress "${@:3}" >failure.txt 2>&1 || status=$?
	grep -F -- "$2" failure.txt && ((status == $1)) && return
	cat failure.txt
	false
}

# notices DAMAGE MESSAGE [MEMBER]: a run ends at its first failure, however long it was to be
notices() {
	check "damage is noticed: $1" \
		fails 1 "$2" --seed 1 --seconds 60 --only "${3:-tasks}" --damage "$1"
}

# caps EXCUSE [MEMBER [SAMPLES [CAP]]]: damage that has the evidence for EXCUSE breaks its cap
caps() {
	local member=${2:-tasks}
	check "an excuse has a cap: $1" fails 1 "over the cap: $member: ${4:-$1}:" \
		--seed 1 --seconds 0 --samples "${3:-10000}" --only "$member" --damage "$1-often"
}

check "no false record, changed result or idle member" mix
check "the same seed makes the same choices" chooses = 1
check "another seed makes others" chooses != 2
check "it goes on until it has the samples that were asked for" takes_enough_samples
notices branch "a false record"
notices newest "a gap between branches"
notices gap "a gap between branches"
notices kernel-history "a history in a sample of the kernel"
notices frame "not the known frames"
notices leak "a kernel address"
notices depth "more frames than were asked for"
notices result "a changed result"
case $(uname -m) in
s390x | ppc64le)
	notices call "not the known calls"
	notices innermost "does not start at the sample's address"
	notices no-marker "no entry for the way into the kernel"
	notices stray-marker "a marker among the calls"
	# Its stack is there most of the time.
	caps short unmap 3000
	notices torn-often "not the known frames" signals
	;;
x86_64 | aarch64)
	notices race "not the path that was logged" races
	notices breakpoint "a breakpoint counted" races
	caps torn signals
	;;
esac
check "damage is noticed: idle" \
	fails 1 "tasks: no operations" --seed 1 --seconds 0 --only tasks --damage idle
check "damage is noticed: unread" \
	fails 1 "no sample of the probe" --seed 1 --seconds 0 --only faults --damage unread

# No excuse without its evidence, and none without a cap
notices wild "not the known branches"
notices torn "not the known frames" signals
notices torn-often "not the known frames"
notices stale "a kernel address among the user's frames"
notices no-caller "not the known frames"
caps no-caller
caps short
caps short-in-kernel tasks 10000 short
caps unread-stack
notices trampoline "does not start at the sample's address"
caps trampoline
notices other-task "a sample of another task"
caps other-task
caps low-kernel
caps refused tasks 200
caps lost tasks 1200
caps crashed garbage 0
if [[ -e /proc/sys/kernel/unwind_user_scan ]]; then
	caps stale
	caps unscanned shapes 6000
fi

check "a bad seed is refused" fails 2 "--seed needs a whole number, not '-1'" --seed -1 --seconds 0
check "an unknown member is refused" fails 2 "no member 'all'" --seed 1 --seconds 0 --only all
ktap_done
