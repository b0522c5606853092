// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "printed.h"

#define NS_PER_SECOND	1000000000

/* "TID [CPU] SECONDS.NANOSECONDS:" */
static bool parse_header(const char *line, struct printed_sample *sample)
{
	u64 seconds, ns;

	if (sscanf(line, "%d [%llu] %llu.%llu:", &sample->tid, &sample->cpu, &seconds, &ns) != 4)
		return false;
	sample->time = seconds * NS_PER_SECOND + ns;
	return true;
}

/* Indented: "ADDRESS", or "ADDRESS ... (FILE)" */
static bool parse_frame(const char *line, struct printed_frame *frame)
{
	const char *file = strchr(line, '(');
	char *end;

	frame->number = strtoull(line, &end, 16);
	if (!isblank(*line) || end == line)
		return false;
	file = file ? file + 1 : "";
	frame->file = format("%.*s", (int)strcspn(file, ")"), file);
	return true;
}

static int by_time(const void *left, const void *right)
{
	const struct printed_sample *a = left, *b = right;

	return (a->time > b->time) - (a->time < b->time);
}

/* Other lines are the profiler's messages. One of bpftrace's concerns the sample that follows. */
void printed_read(struct profiler *profiler, FILE *file)
{
	struct printed_sample next = {}, *sample = NULL;
	struct printed_frame frame;
	char *line = NULL;
	size_t size;

	while (getline(&line, &size, file) > 0) {
		if (strstr(line, "failed to look up stack id")) {
			next.lost = true;
		} else if (parse_header(line, &next)) {
			profiler->samples = grow(profiler->samples, profiler->count, sizeof(next));
			sample = &profiler->samples[profiler->count++];
			*sample = next;
			next.lost = false;
		} else if (sample && parse_frame(line, &frame)) {
			sample->frames = grow(sample->frames, sample->count, sizeof(frame));
			sample->frames[sample->count++] = frame;
		}
	}
	free(line);
	if (!profiler->count)
		die("%s printed no samples", profiler->name);
	qsort(profiler->samples, profiler->count, sizeof(next), by_time);
}

/* The sample of @tick's interrupt: the thread's first on that CPU, before the CPU's next tick */
const struct printed_sample *printed_claim(struct profiler *profiler, const struct tick *tick)
{
	size_t i = count_up_to(profiler->samples, profiler->count, sizeof(struct printed_sample),
			       tick->time - 1);

	for (; i < profiler->count && profiler->samples[i].time < tick->until; i++) {
		struct printed_sample *sample = &profiler->samples[i];

		if (sample->cpu == tick->cpu && (sample->tid == tick->tid || tick->tid == NO_TID)) {
			sample->claimed = true;
			return sample;
		}
	}
	return NULL;
}

/* Fills @ips, which has room for all of the sample's frames, and returns their number. */
size_t printed_user_part(const struct printed_sample *sample, const struct tick *tick, u64 *ips)
{
	const struct printed_frame *frames = sample->frames;
	size_t first = 0, count = 0;

	/* perf knows no file for some entries of a kernel's chain. */
	for (size_t i = 0; i < sample->count; i++) {
		if (!strcmp(frames[i].file, "[kernel.kallsyms]") ||
		    (first && first == i && !strcmp(frames[i].file, "[unknown]") &&
		     frames[i].number != tick->snapshot.pc))
			first = i + 1;
	}
	for (size_t i = first; i < sample->count; i++)
		ips[count++] = recording_address(tick->snapshot.process, frames[i].file,
						 frames[i].number);
	return count;
}
