# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the caller reads $reason

# why_left_out VERSION TEST: sets $reason, or fails if the test is to run.
# With NO_WORSE_SLOW=yes on the host, those that are only slow run too.
why_left_out() {
	case ${2#perf/} in
	*CoreSight* | "Check Arm"* | *Intel* | "AMD IBS"* | "DRM PMU" | "perf record LBR tests")
		reason="is for other hardware" ;;
	selftests/sigtrap_threads)
		reason="needs watchpoints, which QEMU lacks; on ppc64le it then spins" ;;
	selftests/mmap)
		reason="assumes 4 KB pages, and spins with larger ones"
		[[ $(python3 -c 'import os; print(os.sysconf("SC_PAGESIZE"))') != 4096 ]] ;;
	"perf c2c tests" | "Test data symbol" | "perf data type profiling tests" | "perf kvm tests")
		reason="needs memory sampling or KVM, which QEMU lacks" ;;
	*BPF* | *bpf-counters* | *offcpu* | *"lock contention"* | "perf trace "*BTF* | \
		"perf trace enum"* | "perf trace summary")
		reason="needs BPF skeletons, BTF or lock events, which the lab does not build" ;;
	*python* | "perf script tests" | *task-analyzer* | *" perl "* | perftool-testsuite_* | \
		"Test java symbol" | *--to-ctf* | *libpfm4\ events* | "Perf attribute expectations test" | \
		"Setup struct perf_event_attr" | *--to-json* | "record weak terms" | "perf list tests" | \
		*JSON\ output* | *"junit XML"* | "perf metrics value validation")
		reason="needs a full Python, Perl, Java, libbabeltrace or libpfm4" ;;
	*dlfilter* | "build id cache operations" | *"different CU" | *LLVM* | *[Cc]lang*)
		reason="needs a compiler in the guest" ;;
	"vmlinux symtab"* | *vfs_getname* | *inet_pton*)
		reason="needs a vmlinux or a network in the guest" ;;
	"perf record sideband tests")
		reason="needs two CPUs" ;;
	"perf ftrace tests" | *"sched stats"* | *for-each-cgroup*)
		reason="needs the function tracer, schedstats or cgroups, which the kernel lacks" ;;
	init.sh | settings.sh | Number)
		reason="is a library of other tests" ;;
	"perf record call graph"* | "perf record falls back"* | "Thread stack")
		reason="is ours, and has a suite of its own" ;;
	"Check branch stack sampling")
		reason="runs in the suite branch-brstack; 6.1's needs a compiler in the guest" ;;
	*)
		[[ ! $SLOW ]] && why_slow "$1" "${2#perf/}"
		;;
	esac
}

# Under emulation, each start of perf costs about a second.
why_slow() {
	case $2 in
	"perf stat "* | "perf all "* | "daemon operations" | "perf kwork tests" | \
		"perf sched tests" | "perf timechart tests" | "perf trace "* | "perf inject --aslr test" | \
		"perf annotate basic tests" | "perf diff tests" | "perf header tests" | Zstd* | \
		"perf report --hierarchy" | "Test that perf report "*)
		reason="is slow, and about a tool that the series leaves alone" ;;
	"Object code reading")
		reason="is slow: it starts objdump for every sample" ;;
	"Lookup mmap thread")
		reason="is slow, and about thread maps, which the series leaves alone" ;;
	"test addr2line inline unwinding" | "perf inject to convert DWARF"*)
		reason="is slow: it unwinds thousands of samples through debug information" ;;
	"perf pipe recording and injection test")
		reason="is slow, and about a format that the series leaves alone"
		[[ $1 != 6.1 ]] ;;
	*) false ;;
	esac
}
