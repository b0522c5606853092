// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>

#include "options.h"
#include "output.h"
#include "report.h"

static const char help[] =
"Usage: stackcheck check [OPTION]... INPUT\n"
"       stackcheck run [OPTION]... -- COMMAND [ARGUMENT]...\n"
"       stackcheck entry [--json] BINARY FUNCTION\n"
"       stackcheck vdso FILE\n"
"Proves an s390x or ppc64le profile true or false, or x86-64 or arm64 branch stacks.\n"
"\n"
"check: judge the call chains and branch stacks of INPUT against its binaries. INPUT is a\n"
"perf.data file, or a file or - with the output of\n"
"  perf script --header --show-mmap-events --show-task-events --show-lost-events \\\n"
"    -F pid,misc,event,ip,dso,brstack\n"
"  --sysroot DIR         look for binaries below DIR; may be repeated\n"
"  --vdso FILE           the recorded kernel's vDSO\n"
"  --buildid-dir DIR     perf's cache of binaries (~/.debug)\n"
"  --perf PROGRAM        the perf that reads perf.data ($PERF, or perf)\n"
"  --branch-filter LIST  as for perf record -j, or stack (the header's, or any)\n"
"  --kernel-callchains   chains must hold kernel addresses alone (as the header says)\n"
"  --min-branches N      need N judged branch entries (0)\n"
"  --max-exempt PERCENT  allow this share of samples to have a reason to hold nothing (90)\n"
"  --max-empty PERCENT   allow a clock or a filter to leave this share of stacks empty (50)\n"
"\n"
"run: sample COMMAND and compare the kernel's call chains with DWARF's.\n"
"  -F, --frequency HZ    samples a second (499)\n"
"  --stack-size BYTES    stack copied for each sample (65528, the most there can be)\n"
"  --user-only           take no samples in system calls and faults\n"
"  --ignore-status       judge even if COMMAND fails\n"
"  --min-exact PERCENT   need this share of all samples to be exact (95)\n"
"\n"
"check and run:\n"
"  --max-wrong PERCENT     allow this share to be wrong (check: 0, run: 0.1)\n"
"  --max-unjudged PERCENT  allow this share to be beyond judging (10)\n"
"  --min-samples N         need N judged samples (1)\n"
"  --top N                 list the N commonest findings of each class (5)\n"
"  --examples N            show a sample for each of the N commonest (0)\n"
"  --json, --ktap          report in that form\n"
"  -o, --output FILE       write the report to FILE\n"
"\n"
"entry: print a function's entry points, and the offset to give a raw uprobe.\n"
"vdso: save the running kernel's vDSO, for check --vdso on another machine.\n"
"\n"
"Exit status: 0 if the profile holds, 1 if it does not, 2 if it cannot be judged.\n";

void show_help(void)
{
	fputs(help, stdout);
	exit(0);
}

void bad_usage(void)
{
	die("try 'stackcheck --help'");
}

u64 option_number(const char *name, u64 min, u64 max)
{
	char *end;
	u64 value;

	errno = 0;
	value = strtoull(optarg, &end, 10);
	if (*optarg < '0' || *optarg > '9' || *end || errno || value < min || value > max)
		die("--%s takes a number from %llu to %llu, not '%s'", name, min, max, optarg);
	return value;
}

double option_percent(const char *name)
{
	char *end;
	double value = strtod(optarg, &end);

	if (end == optarg || end[*end == '%'] || !(value >= 0 && value <= 100))
		die("--%s takes a percentage from 0 to 100, not '%s'", name, optarg);
	return value;
}

static void take_shared(int option, struct limits *limits)
{
	switch (option) {
	case 'h':
		show_help();
	case 'o':
		output_choose(optarg);
		break;
	case OPT_JSON:
		report_options.format = FORMAT_JSON;
		break;
	case OPT_KTAP:
		report_options.format = FORMAT_KTAP;
		break;
	case OPT_TOP:
		report_options.top = option_number("top", 0, UINT32_MAX);
		break;
	case OPT_EXAMPLES:
		report_options.examples = option_number("examples", 0, UINT32_MAX);
		break;
	case OPT_MAX_WRONG:
		limits->max_wrong = option_percent("max-wrong");
		break;
	case OPT_MAX_UNJUDGED:
		limits->max_unjudged = option_percent("max-unjudged");
		break;
	case OPT_MIN_SAMPLES:
		limits->min_samples = option_number("min-samples", 1, INT64_MAX);
		break;
	default:
		bad_usage();
	}
}

/* getopt_long() for a command's @own options, which deals with the shared ones on the way */
int option_next(int argc, char **argv, const char *letters, const struct option *own,
		struct limits *limits)
{
	struct option all[32] = {
		{ "help", no_argument, NULL, 'h' },
		{ "output", required_argument, NULL, 'o' },
		{ "json", no_argument, NULL, OPT_JSON },
		{ "ktap", no_argument, NULL, OPT_KTAP },
		{ "top", required_argument, NULL, OPT_TOP },
		{ "examples", required_argument, NULL, OPT_EXAMPLES },
		{ "max-wrong", required_argument, NULL, OPT_MAX_WRONG },
		{ "max-unjudged", required_argument, NULL, OPT_MAX_UNJUDGED },
		{ "min-samples", required_argument, NULL, OPT_MIN_SAMPLES },
	};
	const struct option *next = own;

	for (size_t i = 0; i < ARRAY_SIZE(all) - 1 && next->name; i++) {
		if (!all[i].name)
			all[i] = *next++;
	}
	for (;;) {
		int option = getopt_long(argc, argv, letters, all, NULL);

		for (next = own; next->name && next->val != option; next++)
			;
		if (option == -1 || next->name)
			return option;
		take_shared(option, limits);
	}
}
