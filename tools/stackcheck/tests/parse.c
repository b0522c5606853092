// SPDX-License-Identifier: GPL-2.0
/* test-parse: prints the samples and records that the parser finds in standard input. */
#include <stdio.h>

#include "../input.h"

static void on_sample(const struct sample *sample)
{
	printf("sample %d %llx", sample->pid, sample->ip);
	for (size_t i = 0; i < sample->nr_frames; i++)
		printf(" %llx(%s)", sample->frames[i].ip, sample->frames[i].dso);
	for (size_t i = 0; i < sample->nr_branches; i++)
		printf(" %llx/%llx/%s", sample->branches[i].from, sample->branches[i].to,
		       branch_type_names[sample->branches[i].type]);
	putchar('\n');
}

static void on_record(const struct record *record)
{
	if (record->kind == RECORD_MAP)
		printf("map %d %llx %llx %llx <%s> %s\n", record->pid, record->start, record->len,
		       record->offset, record->id, record->text);
	else if (record->kind == RECORD_EXEC)
		printf("exec %d\n", record->pid);
}

int main(void)
{
	static struct script script = { .on_sample = on_sample, .on_record = on_record };

	input_read(&script, "-", NULL);
	return 0;
}
