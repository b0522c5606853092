// SPDX-License-Identifier: GPL-2.0
/*
 * corpus-judge [--stacks] [--stock] SYSROOT... <RECORDS
 *
 * Judges the recording in the working directory, which docs/corpus.md describes, and prints a line
 * for each sample, with tabs between: the profiler, the cgroup, the time, the column, why, and the
 * function that it concerns. The column "lost" is for a tick or a sample that has no counterpart.
 * --stacks adds the printed stack, beside what the witness's copy shows. --stock is for a recording
 * of an unpatched kernel.
 */
#include <stdlib.h>
#include <string.h>

#include "files.h"
#include "printed.h"
#include "ruling.h"

static struct profiler profilers[] = { { .name = "perf" }, { .name = "bpftrace" } };
static u64 window_start, window_end;
static bool show_stacks, is_stock;

static FILE *open_file(const char *path)
{
	FILE *file = fopen(path, "r");

	if (!file)
		die("%s: %m", path);
	return file;
}

static void read_window(void)
{
	FILE *file = open_file("window");
	double start, end;

	if (fscanf(file, "%lf %lf", &start, &end) != 2 || start < 0 || end <= start)
		die("window: a start and a later end are needed, in seconds");
	window_start = start * 1e9;
	window_end = end * 1e9;
	fclose(file);
}

static bool in_window(u64 time)
{
	return time >= window_start && time < window_end;
}

static void print_lost(const char *profiler, u64 cgroup, u64 time, const char *why)
{
	printf("%s\t%llu\t%llu\tlost\t%s\t\n", profiler, cgroup, time, why);
}

static void print_site(const struct site *site, int width)
{
	const struct image *image = site ? site->place.image : NULL;
	char *name = site ? site_name(site) : NULL, *place;

	place = image ? format("%s+%#llx", basename(image->path), site->place.addr) :
			format("%#llx", site ? site->place.ip : 0);
	printf("  %-32s %-*.60s", site ? place : "-", width, name ?: "");
	free(place);
	free(name);
}

static void print_stacks(const struct tick *tick, const struct truth *truth, const u64 *ips,
			 size_t count)
{
	struct site site;

	printf("  thread %d, %llu bytes of stack copied, link register %llx\n", tick->tid,
	       tick->snapshot.stack_size, tick->snapshot.regs[tick->snapshot.arch->link]);
	for (size_t i = 0; i < count || i < truth->count; i++) {
		if (i < count)
			site = site_at(tick, ips[i], i ? &site : NULL);
		print_site(i < count ? &site : NULL, 60);
		if (i < truth->count)
			print_site(&truth->sites[i], 0);
		putchar('\n');
	}
}

static void judge_sample(const char *profiler, const struct tick *tick,
			 const struct printed_sample *sample)
{
	static const char * const columns[] = {
		"whole", "short", "wrong", "unjudged", "stackless",
	};
	u64 *ips = zalloc(sample->count * sizeof(*ips));
	size_t count = printed_user_part(sample, tick, ips);
	static struct truth truth;
	struct ruling ruling;
	char *function;

	/* A stock ppc64 kernel ends each chain with a 0, which names no function. */
	if (is_stock && count > 1 && !ips[count - 1])
		count--;
	truth_of(tick, &truth);
	if (sample->lost)
		ruling = (struct ruling){ UNJUDGED, "the profiler lost the stack", truth.sites[0] };
	else
		ruling = rule_on(tick, &truth, ips, count);
	function = site_function(&ruling.site);
	printf("%s\t%llu\t%llu\t%s\t%s\t%s\n", profiler, tick->cgroup, sample->time,
	       columns[ruling.column], ruling.why, function);
	if (show_stacks)
		print_stacks(tick, &truth, ips, count);
	free(function);
	free(ips);
}

static void on_tick(const struct tick *tick)
{
	for (size_t i = 0; i < ARRAY_SIZE(profilers); i++) {
		const struct printed_sample *sample = printed_claim(&profilers[i], tick);

		if (!sample)
			continue;
		if (in_window(tick->time) && tick->tid)
			judge_sample(profilers[i].name, tick, sample);
		return;
	}
	if (in_window(tick->time) && tick->tid)
		print_lost("-", tick->cgroup, tick->time, "no profiler printed this tick");
}

static void print_unclaimed(const struct profiler *profiler)
{
	for (size_t i = 0; i < profiler->count; i++) {
		const struct printed_sample *sample = &profiler->samples[i];

		if (!sample->claimed && in_window(sample->time))
			print_lost(profiler->name, 0, sample->time, "the witness has no such tick");
	}
}

static const struct arch *read_arch(void)
{
	struct image *vdso = files_image("[vdso]", "");

	search_path.vdso = "vdso.so";
	if (!files_load(vdso))
		die("%s: %s", search_path.vdso, vdso->error);
	return vdso->arch;
}

int main(int argc, char **argv)
{
	int first = 1;

	for (; first < argc; first++) {
		if (!strcmp(argv[first], "--stacks"))
			show_stacks = true;
		else if (!strcmp(argv[first], "--stock"))
			is_stock = true;
		else
			break;
	}
	search_path.sysroots = (const char **)argv + first;
	search_path.nr_sysroots = argc - first;
	if (!search_path.nr_sysroots || *search_path.sysroots[0] == '-')
		die("usage: corpus-judge [--stacks] [--stock] SYSROOT... <RECORDS");
	read_window();
	for (size_t i = 0; i < ARRAY_SIZE(profilers); i++) {
		char *path = format("%s.txt", profilers[i].name);
		FILE *file = open_file(path);

		printed_read(&profilers[i], file);
		fclose(file);
		free(path);
	}
	if (recording_replay(stdin, read_arch(), on_tick))
		print_lost("-", 0, 0, "the witness lost records");
	for (size_t i = 0; i < ARRAY_SIZE(profilers); i++)
		print_unclaimed(&profilers[i]);
	if (fflush(stdout))
		die("writing the rulings: %m");
	return 0;
}
