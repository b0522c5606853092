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

# notices DAMAGE MESSAGE [SECONDS]: a run ends at its first failure, however long it was to be
notices() {
	check "damage is noticed: $1" \
		fails 1 "$2" --seed 1 --seconds "${3:-600}" --only tasks --damage "$1"
}

check "no false record, changed result or idle member" mix
check "the same seed makes the same choices" chooses = 1
check "another seed makes others" chooses != 2
check "it goes on until it has the samples that were asked for" takes_enough_samples
notices branch "a false record"
notices call "not the known calls"
notices frame "not the known frames"
notices leak "a kernel address"
notices depth "more frames than were asked for"
notices result "a changed result"
notices idle "tasks: no operations" 0
check "damage is noticed: unread" \
	fails 1 "no sample of the probe" --seed 1 --seconds 0 --only faults --damage unread
check "a bad seed is refused" fails 2 "--seed needs a whole number, not '-1'" --seed -1 --seconds 0
check "an unknown member is refused" fails 2 "no member 'all'" --seed 1 --seconds 0 --only all
ktap_done
