# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
set -eu

nobody=(setpriv --reuid 65534 --regid 65534 --clear-groups)
somebody=(setpriv --reuid 1000 --regid 1000 --clear-groups)
haste=$(<haste)

# beside_neighbour NAME MILLISECONDS CMD...: record with CMD beside a neighbour that has no event, and then
# beside one whose event takes all the traps that it can get
beside_neighbour() {
	local events neighbour
	for events in 0 1; do
		"${nobody[@]}" ./events $events 250000 indirect 1000000000 &
		neighbour=$!
		"${@:3}" -q -B -b -o /tmp/perf.data -- ./modes cpu $(($2 / haste))
		kill $neighbour
		mv /tmp/perf.data "/lab/out/$1.$events.data"
	done
}

case_system() {
	beside_neighbour system 6000 perf record -a -e cpu-clock -F 1000
}

case_user() {
	beside_neighbour user 1200 "${somebody[@]}" perf record -e cpu-clock:u
}

case_group() {
	local filter
	for filter in none any; do
		"${nobody[@]}" ./events 16 4000000 $filter $((60000 / haste)) >/lab/out/group.$filter
	done
}

case_refused() {
	local count=(cat /proc/sys/kernel/perf_sw_branch_refused)
	"${nobody[@]}" ./events 1 1000000 any 1000 >/lab/out/refused.modest
	"${somebody[@]}" "${count[@]}" >/lab/out/refused.before || :
	# With the default allowance, stacks get shorter but none is refused. This case comes last.
	echo 1 >/proc/sys/kernel/perf_sw_branch_max_percent
	"${nobody[@]}" ./events 1 100000 any 4000 >/lab/out/refused.starved
	"${somebody[@]}" "${count[@]}" >/lab/out/refused.after || :
}

chmod a+rx /lab /lab/work
for name in $(<cases); do
	"case_$name"
done
