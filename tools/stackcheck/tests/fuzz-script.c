// SPDX-License-Identifier: GPL-2.0
/* libFuzzer target: the parser survives any input, and how that arrives makes no difference. */
#include <assert.h>
#include <string.h>

#include "../script.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

static u64 digest;

static void add_text(const char *text)
{
	do {
		digest = mix(digest, *text);
	} while (*text++);
}

static void on_sample(const struct sample *sample)
{
	assert(sample->nr_frames <= MAX_FRAMES && sample->nr_branches <= MAX_BRANCHES);
	digest = mix(mix(digest, sample->pid), sample->ip);
	add_text(sample->event);
	for (size_t i = 0; i < sample->nr_frames; i++) {
		digest = mix(digest, sample->frames[i].ip);
		add_text(sample->frames[i].dso);
	}
	for (size_t i = 0; i < sample->nr_branches; i++) {
		digest = mix(mix(digest, sample->branches[i].from), sample->branches[i].to);
		add_text(branch_type_names[sample->branches[i].type]);
	}
}

static void on_record(const struct record *record)
{
	digest = mix(mix(digest, record->kind), record->start);
	add_text(record->text);
	add_text(record->id);
}

static u64 parse(const u8 *data, size_t size, size_t piece)
{
	static struct script script = { .on_sample = on_sample, .on_record = on_record };
	const char *error = NULL;

	script.line = 0;
	script.buffered = 0;
	script.open = false;
	script.in_command_line = false;
	digest = 0;
	for (size_t at = 0; at < size && !error; at += piece)
		error = script_feed(&script, (const char *)data + at,
				    size - at < piece ? size - at : piece);
	add_text(error ?: script_end(&script) ?: "");
	return mix(digest, script.line);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	u64 whole = parse(data, size, size);

	assert(parse(data, size, 7) == whole);
	return 0;
}
