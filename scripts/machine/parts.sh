# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the check of a machine is made of, in the order in which it runs. pack reads this.
# A need is one that plan.sh knows: nothing, series, scanner, branches or sampler.

# need_of DIRECTORY: what a directory of selftests needs. pack finds the directories itself.
need_of() {
	case $1 in
	unwind_scan) echo scanner ;;
	branch_stack | look_ahead) echo branches ;;
	cpum_sf) echo sampler ;;
	*) echo series ;;
	esac
}

# Each line is: add_suite NAME GROUP NEED PURPOSE [COMMANDS]
# The commands replace the suite's run.sh, where that also runs what is disruptive.
add_suites() {
	add_suite scan-live accuracy scanner \
		"Compares the stacks of real programs with libdw's."
	add_suite ppc-callchain accuracy series \
		"Compares stacks in signal handlers, the vDSO and system calls with libdw's." \
		"source ./live.sh; live_tests"
	add_suite ppc-callchain-perf accuracy series \
		"Checks that the patched perf drops a chain's stale entry, and no other."
	add_suite stackcheck accuracy branches \
		"Judges known stacks, and the branches that Debian's perf records."
	add_suite branch-perf accuracy branches \
		"Records and reports branches with Debian's perf and the patched one."
	add_suite scan-bench benchmarks nothing \
		"Measures what a user stack adds to a sample."
	add_suite branch-bench benchmarks nothing \
		"Measures a branch, a system call and a context switch, the last under SCHED_FIFO."
}
