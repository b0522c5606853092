# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/suites/branches/accuracy.sh
# Code that runs equally often is counted equally often, whatever lies in a burst's way.
source "$SUITE/../accuracy.sh"

# build_cases DIR CASE...: a case is OBSTACLE-BRANCHES-EVENT
build_cases() {
	local obstacle branches
	choose_cases "$@"
	cut -d- -f1,2 "$1/cases" | uniq | while IFS=- read -r obstacle branches; do
		# Without PIE, the recorded addresses are those of the symbols.
		compile "$1/$obstacle-$branches" -no-pie -pthread -DOBSTACLES="${obstacle^^}" \
			-DBRANCHES="$branches" "$1/cycle.c"
	done
}

prepare() {
	local sleeps=(sleep-{8,24,64,200}-cpu-clock)
	# At 1 ns an instruction, even a plain clock gets only a few samples a second from these.
	((${icount_shift:-3})) || sleeps=()
	build_cases "$1" {none,syscall,fault,add,swap,straight,all,float}-{8,24,64,200}-cpu-clock{,:u} \
		{heap,copy}-{24,64}-cpu-clock:u "${sleeps[@]}" pool-{24,64}-cpu-clock \
		{slow,mixed}-200-cpu-clock lengthy-{8,64,200}-cpu-clock \
		signal-64-cpu-clock stages-24-cpu-clock
}
