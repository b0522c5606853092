// SPDX-License-Identifier: GPL-2.0
/* stackcheck check: a recording against its binaries. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include "events.h"
#include "files.h"
#include "input.h"
#include "options.h"
#include "report.h"
#include "sample.h"

static struct limits limits = { .max_unjudged = 10, .min_samples = 1 };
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
	const char *event = after(line, "event : name = ");

	if (event)
		events_add(event);
	uname(&host);
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		if (after(line, keys[i]) && !strcmp(after(line, keys[i]), values[i]))
			matching |= BIT(i);
	}
	search_path.own_vdso = matching == BIT(ARRAY_SIZE(keys)) - 1;
}

static void handle_record(const struct record *record)
{
	switch (record->kind) {
	case RECORD_MAP:
		process_map(record->pid, record->start, record->len, record->offset,
			    record->executable ? files_image(record->text, record->id) : NULL);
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

static void report_truths(const char *group, const u64 *truths)
{
	u64 judged = truths[IS_TRUE] + truths[IS_WRONG];

	report_share(group, "true", truths[IS_TRUE], total(truths));
	report_share(group, "wrong", truths[IS_WRONG], total(truths));
	report_share(group, "unjudged", truths[IS_UNJUDGED], total(truths));
	if (!total(truths))
		return;
	report_criterion(percent(truths[IS_WRONG], judged) <= limits.max_wrong, STATUS_FAILS,
			 "at most %g%% of judged %s wrong", limits.max_wrong, group);
	report_criterion(percent(truths[IS_UNJUDGED], total(truths)) <= limits.max_unjudged,
			 STATUS_CANNOT_JUDGE, "at most %g%% of %s unjudged", limits.max_unjudged,
			 group);
}

static void report_score(void)
{
	bool json = report_options.format == FORMAT_JSON;

	report_count("samples", "read", score.samples);
	report_share("samples", "judged", score.judged_samples, score.samples);
	report_count("samples", "with_an_empty_chain", score.empty_chains);
	report_count("samples", "with_only_kernel_frames", score.kernel_chains);
	report_count("samples", "with_no_caller", score.lone_addresses);
	report_criterion(score.judged_samples >= limits.min_samples, STATUS_CANNOT_JUDGE,
			 "at least %llu samples judged", limits.min_samples);
	if (json || total(score.chains)) {
		report_truths("chains", score.chains);
		report_count("chains", "calls_proven", score.proven_calls);
		report_count("chains", "calls_through_a_pointer", score.pointer_calls);
		report_count("chains", "ending_in_zero", score.final_zeros);
	}
	if (json || total(score.branches) || score.kernel_branches || score.stale_branches) {
		report_truths("branches", score.branches);
		report_count("branches", "more_in_the_kernel", score.kernel_branches);
		report_count("branches", "more_without_a_source", score.half_branches);
		report_count("branches", "more_from_before_an_exec", score.stale_branches);
	}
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
		OPT_KERNEL_CHAINS, OPT_MIN_BRANCHES,
	};
	static const struct option options[] = {
		{ "sysroot", required_argument, NULL, OPT_SYSROOT },
		{ "vdso", required_argument, NULL, OPT_VDSO },
		{ "buildid-dir", required_argument, NULL, OPT_BUILDID_DIR },
		{ "perf", required_argument, NULL, OPT_PERF },
		{ "branch-filter", required_argument, NULL, OPT_FILTER },
		{ "kernel-callchains", no_argument, NULL, OPT_KERNEL_CHAINS },
		{ "min-branches", required_argument, NULL, OPT_MIN_BRANCHES },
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
		case OPT_MIN_BRANCHES:
			min_branches = option_number("min-branches", 0, INT64_MAX);
			break;
		}
	}
	if (argc - optind != 1)
		die("check takes one input: a perf.data file, perf script's output, or -");
}

enum status command_check(int argc, char **argv)
{
	static struct script script;

	parse_options(argc, argv);
	if (!search_path.buildid_dir && getenv("HOME"))
		search_path.buildid_dir = format("%s/.debug", getenv("HOME"));
	script.on_sample = judge_sample;
	script.on_record = handle_record;
	input_read(&script, argv[optind], perf ?: getenv("PERF") ?: "perf");
	if (!score.samples)
		die("%s: no samples", argv[optind]);
	if (!total(score.chains) && !total(score.branches) && !score.empty_chains &&
	    !score.kernel_chains && !score.lone_addresses && !score.kernel_branches &&
	    !score.stale_branches)
		die("%s: no sample has a call chain or a branch (perf record -g or -b)",
		    argv[optind]);
	report_score();
	return report_print();
}
