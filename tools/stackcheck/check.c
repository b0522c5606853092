// SPDX-License-Identifier: GPL-2.0
/* stackcheck check: a recording against its binaries. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include "events.h"
#include "files.h"
#include "fit.h"
#include "input.h"
#include "options.h"
#include "output.h"
#include "report.h"
#include "sample.h"

static struct limits limits = { .max_unjudged = 10, .min_samples = 1 };
static double max_exempt = 90, max_empty = 50;
static u64 min_branches;
static const char *perf;

static const char *after(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) ? NULL : text + strlen(prefix);
}

static void handle_header(const char *line)
{
	static const char * const keys[] = { "hostname : ", "os release : ", "arch : " };
	static unsigned int matching;
	struct utsname host;
	const char * const values[] = { host.nodename, host.release, host.machine };
	const char *event = after(line, "event : name = "), *arch = after(line, "arch : ");

	if (event)
		events_add(event);
	if (arch) {
		recorded_arch = arch_named(arch);
		if (!recorded_arch)
			die("the recording's architecture is %s, not " ARCH_NAMES, arch);
		if (!recorded_arch->decode)
			die("cannot judge the recording: %s", arch_lacks_decoder(recorded_arch));
	}
	uname(&host);
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		if (after(line, keys[i]) && !strcmp(after(line, keys[i]), values[i]))
			matching |= BIT(i);
	}
	search_path.own_vdso = matching == BIT(ARRAY_SIZE(keys)) - 1;
}

static void handle_mapping(const struct record *record)
{
	struct image *image = record->executable ? files_image(record->text, record->id) : NULL;

	/* With kptr_restrict, perf could not learn where the kernel is. */
	if (record->pid == KERNEL_PID && !record->start)
		return;
	if (image)
		fit_note_mapping(image, record->offset, record->len);
	process_map(record->pid, record->start, record->len, record->offset, image);
}

static void handle_record(const struct record *record)
{
	switch (record->kind) {
	case RECORD_MAP:
		handle_mapping(record);
		break;
	case RECORD_FORK:
		process_fork(record->pid, record->parent);
		break;
	case RECORD_EXEC:
		process_exec(record->pid);
		break;
	case RECORD_EXIT:
		process_exit(record->pid);
		break;
	case RECORD_LOST:
		mappings_may_be_missing = true;
		break;
	case RECORD_BUILD_ID:
		files_expect_id(record->text, record->id);
		break;
	case RECORD_HEADER:
		handle_header(record->text);
		break;
	}
}

static u64 total(const u64 *truths)
{
	return truths[IS_TRUE] + truths[IS_WRONG] + truths[IS_UNJUDGED];
}

static void cap(u64 part, u64 whole, const char *what)
{
	report_criterion(percent(part, whole) <= limits.max_unjudged, STATUS_CANNOT_JUDGE,
			 "at most %g%% of %s", limits.max_unjudged, what);
}

static void report_truths(const char *group, const u64 *truths)
{
	u64 judged = truths[IS_TRUE] + truths[IS_WRONG];

	report_share(group, "true", truths[IS_TRUE], total(truths));
	report_share(group, "wrong", truths[IS_WRONG], total(truths));
	report_share(group, "unjudged", truths[IS_UNJUDGED], total(truths));
	if (total(truths))
		report_criterion(percent(truths[IS_WRONG], judged) <= limits.max_wrong,
				 STATUS_FAILS, "at most %g%% of judged %s wrong", limits.max_wrong,
				 group);
}

static bool has_chains(void)
{
	return total(score.chains) || score.empty_chains || score.kernel_chains;
}

static bool has_branches(void)
{
	return score.stacks > score.empty_stacks + score.declined_stacks;
}

/* Text may have been printed without the chains or without the branches, but not by halves. */
static void report_chains(bool all_fields)
{
	bool expected = has_chains() || (all_fields && score.chains_asked_for);

	if (!expected && report_options.format != FORMAT_JSON)
		return;
	score.chains[IS_UNJUDGED] += expected ? score.missing_chains : 0;
	report_truths("chains", score.chains);
	report_count("chains", "missing", expected ? score.missing_chains : 0);
	report_count("chains", "calls_proven", score.proven_calls);
	report_count("chains", "calls_through_a_pointer", score.pointer_calls);
	report_count("chains", "ending_in_zero", score.final_zeros);
	if (expected)
		cap(score.chains[IS_UNJUDGED], total(score.chains), "chains unjudged");
}

static void report_branches(bool all_fields)
{
	bool expected = has_branches() || (all_fields && score.branches_asked_for);
	u64 apart = score.kernel_branches + score.half_branches + score.stale_branches;

	if (!expected && report_options.format != FORMAT_JSON)
		return;
	report_truths("branches", score.branches);
	report_count("branches", "more_in_the_kernel", score.kernel_branches);
	report_count("branches", "more_without_a_source", score.half_branches);
	report_count("branches", "more_from_before_an_exec", score.stale_branches);
	report_count("branches", "empty_stacks", expected ? score.empty_stacks : 0);
	report_count("branches", "empty_stacks_that_the_event_allows",
		     expected ? score.declined_stacks : 0);
	if (!expected)
		return;
	cap(score.branches[IS_UNJUDGED] + apart, total(score.branches) + apart,
	    "branches unjudged or counted apart");
	/* Counted by their entries alone, many short stacks would hide behind a few long ones. */
	cap(score.empty_stacks + score.unjudged_stacks, score.stacks,
	    "branch stacks empty for no recorded reason, or wholly unjudged");
	if (score.declined_stacks)
		report_criterion(percent(score.declined_stacks, score.stacks) <= max_empty,
				 STATUS_CANNOT_JUDGE, "at most %g%% of branch stacks empty",
				 max_empty);
}

/* What was found wrong by reading another file than the recorded one proves nothing. */
static void withdraw_faults(u64 *truths)
{
	truths[IS_UNJUDGED] += truths[IS_WRONG];
	truths[IS_WRONG] = 0;
	report_withdraw("wrong");
}

static void report_score(bool all_fields)
{
	if (fit_report()) {
		withdraw_faults(score.chains);
		withdraw_faults(score.branches);
	}
	report_count("samples", "read", score.samples);
	report_share("samples", "judged", score.judged_samples, score.samples);
	report_count("samples", "exempt", score.exempt_samples);
	report_count("samples", "with_an_empty_chain", score.empty_chains);
	report_count("samples", "with_only_kernel_frames", score.kernel_chains);
	report_count("samples", "with_no_caller", score.lone_addresses);
	report_criterion(score.judged_samples >= limits.min_samples, STATUS_CANNOT_JUDGE,
			 "at least %llu samples judged", limits.min_samples);
	report_chains(all_fields);
	report_branches(all_fields);
	report_criterion(percent(score.exempt_samples, score.samples) <= max_exempt,
			 STATUS_CANNOT_JUDGE, "at most %g%% of samples exempt", max_exempt);
	if (min_branches)
		report_criterion(score.branches[IS_TRUE] + score.branches[IS_WRONG] >= min_branches,
				 STATUS_CANNOT_JUDGE, "at least %llu branches judged",
				 min_branches);
}

static const char *existing(const char *option, mode_t type)
{
	struct stat st;

	if (stat(optarg, &st))
		die("--%s %s: %m", option, optarg);
	if ((st.st_mode & S_IFMT) != type)
		die("--%s %s: not a %s", option, optarg, type == S_IFDIR ? "directory" : "file");
	return optarg;
}

static void parse_options(int argc, char **argv)
{
	enum {
		OPT_SYSROOT = OPT_OWN, OPT_VDSO, OPT_BUILDID_DIR, OPT_PERF, OPT_FILTER,
		OPT_KERNEL_CHAINS, OPT_MIN_BRANCHES, OPT_MAX_EXEMPT, OPT_MAX_EMPTY,
	};
	static const struct option options[] = {
		{ "sysroot", required_argument, NULL, OPT_SYSROOT },
		{ "vdso", required_argument, NULL, OPT_VDSO },
		{ "buildid-dir", required_argument, NULL, OPT_BUILDID_DIR },
		{ "perf", required_argument, NULL, OPT_PERF },
		{ "branch-filter", required_argument, NULL, OPT_FILTER },
		{ "kernel-callchains", no_argument, NULL, OPT_KERNEL_CHAINS },
		{ "min-branches", required_argument, NULL, OPT_MIN_BRANCHES },
		{ "max-exempt", required_argument, NULL, OPT_MAX_EXEMPT },
		{ "max-empty", required_argument, NULL, OPT_MAX_EMPTY },
		{}
	};
	struct search_path *path = &search_path;
	int option;

	while ((option = option_next(argc, argv, "ho:", options, &limits)) != -1) {
		switch (option) {
		case OPT_SYSROOT:
			path->sysroots = grow(path->sysroots, path->nr_sysroots, sizeof(char *));
			path->sysroots[path->nr_sysroots++] = existing("sysroot", S_IFDIR);
			break;
		case OPT_VDSO:
			path->vdso = existing("vdso", S_IFREG);
			break;
		case OPT_BUILDID_DIR:
			path->buildid_dir = existing("buildid-dir", S_IFDIR);
			break;
		case OPT_PERF:
			perf = optarg;
			break;
		case OPT_FILTER:
			given_event.branch_filter = events_parse_filter(optarg);
			break;
		case OPT_KERNEL_CHAINS:
			given_event.kernel_chain_only = true;
			break;
		case OPT_MAX_EXEMPT:
			max_exempt = option_percent("max-exempt");
			break;
		case OPT_MAX_EMPTY:
			max_empty = option_percent("max-empty");
			break;
		case OPT_MIN_BRANCHES:
			min_branches = option_number("min-branches", 0, INT64_MAX);
			break;
		}
	}
	if (argc - optind != 1)
		die("check takes one input: a perf.data file, perf script's output, or -");
	perf = perf ?: getenv("PERF");
	if (!perf || !*perf)
		perf = "perf";
	output_spare(argv[optind]);
	output_spare(path->vdso);
	output_spare(perf);
}

enum status command_check(int argc, char **argv)
{
	static struct script script;
	bool all_fields;

	parse_options(argc, argv);
	if (!search_path.buildid_dir && getenv("HOME"))
		search_path.buildid_dir = format("%s/.debug", getenv("HOME"));
	script.on_sample = judge_sample;
	script.on_record = handle_record;
	all_fields = input_read(&script, argv[optind], perf);
	if (!score.samples)
		die("%s: no samples", argv[optind]);
	if (!has_chains() && !has_branches())
		die("%s: no sample has a call chain or a branch (perf record -g or -b)",
		    argv[optind]);
	report_score(all_fields);
	return report_print();
}
