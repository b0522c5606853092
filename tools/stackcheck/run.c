// SPDX-License-Identifier: GPL-2.0
/* stackcheck run: the kernel's call chain against DWARF's, from one and the same sample. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "compare.h"
#include "files.h"
#include "options.h"
#include "output.h"
#include "report.h"
#include "sampler.h"

#define MAX_STACK_SIZE 65528

static struct limits limits = { .max_wrong = 0.1, .max_unjudged = 10, .min_samples = 1 };
static double min_exact = 95;
static bool ignore_status;

static struct perf_event_attr attr = {
	.size = sizeof(attr),
	.type = PERF_TYPE_SOFTWARE,
	.config = PERF_COUNT_SW_CPU_CLOCK,
	.sample_period = 1000000000 / 499,
	.sample_type = PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
	.sample_stack_user = MAX_STACK_SIZE,
	.exclude_callchain_kernel = 1,
	.exclude_hv = 1,
	.mmap = 1,
	.comm = 1,
	.comm_exec = 1,
	.task = 1,
};

static struct {
	u64 judged[NR_MATCHES], unjudged;
	u64 in_kernel, in_vdso, in_handler, at_limit, final_zero, no_user, lost;
} tally;

static struct stack stack;
static u64 *user_ips;
static size_t max_depth;

static void read_chain(const u64 *ips, u64 nr, struct chain *chain)
{
	*chain = (struct chain){ .ips = user_ips };
	chain->no_slots = nr > 1 && ips[0] == ips[1] && ips[1] == (u64)PERF_CONTEXT_USER;
	for (u64 i = chain->no_slots ? 2 : 0; i < nr && chain->count < max_depth; i++) {
		if (chain->no_slots || ips[i] != (u64)PERF_CONTEXT_USER)
			user_ips[chain->count++] = ips[i];
	}
	chain->at_limit = chain->count == max_depth;
	tally.final_zero += chain->count > 1 && !user_ips[chain->count - 1];
}

/* Reads the registers and the stack; false if the thread had no user side any more. */
static bool read_snapshot(const u64 *p, struct snapshot *snapshot)
{
	const struct arch *arch = snapshot->arch;

	if (*p++ != PERF_SAMPLE_REGS_ABI_64)
		return false;
	memcpy(snapshot->regs, p, arch->nr_gprs * sizeof(*p));
	snapshot->regs[arch->link] = p[arch->perf_link];
	snapshot->pc = p[arch->perf_pc];
	p += __builtin_popcountll(arch->perf_regs);
	/* There is no room for a copy if the stack pointer is wild. */
	snapshot->stack = (const u8 *)(p + 1);
	snapshot->stack_size = *p ? p[1 + *p / sizeof(*p)] : 0;
	return true;
}

static bool in_user_mode(const struct perf_event_header *header)
{
	return (header->misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_USER;
}

/* In exec, the registers are for a time those of a program that is gone, as is its stack. */
static bool in_exec(const struct perf_event_header *header, struct process *process,
		    const struct snapshot *snapshot)
{
	if (snapshot->stack_size || in_user_mode(header))
		process_forget_exec(process);
	return process->exec;
}

static void note_coverage(const struct perf_event_header *header, const struct chain *chain)
{
	bool vdso = false, handler = false;

	for (size_t i = 0; i < stack.count; i++) {
		const struct frame *frame = &stack.frames[i];

		if (frame->is_signal)
			handler = true;
		else if (!i && frame->place.file)
			vdso = !strcmp(frame->place.file->path, "[vdso]");
	}
	tally.in_kernel += !in_user_mode(header);
	tally.in_vdso += vdso;
	tally.in_handler += handler;
	tally.at_limit += chain->at_limit;
}

static void handle_sample(const struct perf_event_header *header)
{
	const struct {
		u32 pid, tid;
		u64 time, nr, ips[];
	} *sample = (const void *)(header + 1);
	struct process *process = process_find(sample->pid);
	struct snapshot snapshot = { .arch = NATIVE_ARCH, .process = process };
	struct chain chain;
	enum match match;

	if (!read_snapshot(sample->ips + sample->nr, &snapshot) ||
	    in_exec(header, process, &snapshot)) {
		FILE *example = report_finding("unjudged", &(struct place){},
					       "the task is between two programs, or has ended");

		if (example)
			fclose(example);
		tally.no_user++;
		tally.unjudged++;
		return;
	}
	read_chain(sample->ips, sample->nr, &chain);
	unwind_stack(&snapshot, &stack);
	match = compare(&snapshot, &stack, &chain);
	if (match == MATCH_EXACT && stack.unfinished) {
		tally.unjudged++;
		return;
	}
	tally.judged[match]++;
	if (!stack.unfinished)
		note_coverage(header, &chain);
}

static void handle_record(const struct perf_event_header *header)
{
	const u32 *ids = (const void *)(header + 1);
	const u64 *words = (const void *)(header + 1);

	switch (header->type) {
	case PERF_RECORD_SAMPLE:
		handle_sample(header);
		break;
	case PERF_RECORD_MMAP:
		process_map(ids[0], words[1], words[2], words[3],
			    files_image((const char *)&words[4], ""));
		break;
	case PERF_RECORD_COMM:
		if (header->misc & PERF_RECORD_MISC_COMM_EXEC)
			process_exec(ids[0]);
		break;
	case PERF_RECORD_FORK:
		process_fork(ids[0], ids[1]);
		break;
	case PERF_RECORD_EXIT:
		process_exit(ids[0]);
		break;
	case PERF_RECORD_LOST:
		tally.lost += words[1];
		break;
	}
}

/* Every share is of all samples, so that none can improve a figure by being hard to judge. */
static void report_tally(int status)
{
	u64 exact = tally.judged[MATCH_EXACT], wrong = tally.judged[MATCH_WRONG];
	u64 judged = exact + tally.judged[MATCH_SHORT] + wrong, all = judged + tally.unjudged;
	bool may_be_enough = !all || percent(exact + tally.unjudged, all) >= min_exact;

	report_count("samples", "taken", all);
	report_share("samples", "judged", judged, all);
	report_share("samples", "unjudged", tally.unjudged, all);
	report_count("samples", "without_a_user_stack", tally.no_user);
	report_count("samples", "ending_in_zero", tally.final_zero);
	report_count("samples", "more_lost", tally.lost);
	report_share("stacks", "exact", exact, all);
	report_share("stacks", "short", tally.judged[MATCH_SHORT], all);
	report_share("stacks", "wrong", wrong, all);
	report_count("stacks", "in_the_kernel", tally.in_kernel);
	report_count("stacks", "in_the_vdso", tally.in_vdso);
	report_count("stacks", "in_a_signal_handler", tally.in_handler);
	report_count("stacks", "at_the_depth_limit", tally.at_limit);

	report_criterion(judged >= limits.min_samples, STATUS_CANNOT_JUDGE,
			 "at least %llu samples judged", limits.min_samples);
	report_criterion(percent(tally.unjudged + tally.lost, all + tally.lost) <=
			 limits.max_unjudged, STATUS_CANNOT_JUDGE,
			 "at most %g%% of samples unjudged or lost", limits.max_unjudged);
	report_criterion(percent(exact, all) >= min_exact,
			 may_be_enough ? STATUS_CANNOT_JUDGE : STATUS_FAILS,
			 "at least %g%% of all samples exact", min_exact);
	report_criterion(percent(wrong, all) <= limits.max_wrong, STATUS_FAILS,
			 "at most %g%% of all samples wrong", limits.max_wrong);
	if (!ignore_status)
		report_criterion(!status || (WIFSIGNALED(status) && WTERMSIG(status) == SIGINT),
				 STATUS_CANNOT_JUDGE, "the command succeeds");
}

static size_t kernel_max_depth(void)
{
	static const char path[] = "/proc/sys/kernel/perf_event_max_stack";
	FILE *file = fopen(path, "re");
	size_t depth;

	if (!file || fscanf(file, "%zu", &depth) != 1)
		die("%s: %m", path);
	fclose(file);
	return depth;
}

static void parse_options(int argc, char **argv)
{
	enum { OPT_STACK_SIZE = OPT_OWN, OPT_USER_ONLY, OPT_IGNORE_STATUS, OPT_MIN_EXACT };
	static const struct option options[] = {
		{ "frequency", required_argument, NULL, 'F' },
		{ "stack-size", required_argument, NULL, OPT_STACK_SIZE },
		{ "user-only", no_argument, NULL, OPT_USER_ONLY },
		{ "ignore-status", no_argument, NULL, OPT_IGNORE_STATUS },
		{ "min-exact", required_argument, NULL, OPT_MIN_EXACT },
		{}
	};
	int option;

	while ((option = option_next(argc, argv, "+ho:F:", options, &limits)) != -1) {
		switch (option) {
		case 'F':
			attr.sample_period = 1000000000 / option_number("frequency", 1, 100000);
			break;
		case OPT_STACK_SIZE:
			attr.sample_stack_user = option_number("stack-size", 8, MAX_STACK_SIZE);
			attr.sample_stack_user &= ~7;
			break;
		case OPT_USER_ONLY:
			attr.exclude_kernel = 1;
			break;
		case OPT_IGNORE_STATUS:
			ignore_status = true;
			break;
		case OPT_MIN_EXACT:
			min_exact = option_percent("min-exact");
			break;
		}
	}
	if (optind == argc)
		die("run takes a command to sample");
	output_spare("-");
	for (int i = optind; i < argc; i++)
		output_spare(argv[i]);
}

enum status command_run(int argc, char **argv)
{
	const struct arch *arch = NATIVE_ARCH;
	bool user_only;
	int status;

	parse_options(argc, argv);
	if (!arch)
		die("run works on s390x and ppc64le only; check works on any machine");
	search_path.own_vdso = true;
	attr.sample_regs_user = arch->perf_regs;
	max_depth = kernel_max_depth();
	user_ips = zalloc(max_depth * sizeof(*user_ips));
	stack.max = max_depth + 1;
	stack.frames = zalloc(stack.max * sizeof(*stack.frames));

	user_only = attr.exclude_kernel;
	status = sample_command(&attr, argv + optind, handle_record);
	if (attr.exclude_kernel && !user_only)
		fputs("stackcheck: perf_event_paranoid allows user-mode samples only\n", stderr);
	report_tally(status);
	return report_print();
}
