// SPDX-License-Identifier: GPL-2.0
#include "circuit.h"

int circuit_length(const struct circuit *circuit)
{
	int length = 0;

	while (circuit->edges[length].from)
		length++;
	return length;
}

static bool is_inside(const struct circuit *circuit, const struct sample *sample)
{
	for (__u64 i = 0; i < sample->nr_branches; i++) {
		if (sample->branches[i].from < (unsigned long)circuit->run ||
		    sample->branches[i].from >= circuit->last_instruction)
			return false;
	}
	return sample->nr_branches;
}

static bool starts_at(const struct circuit *circuit, const struct sample *sample,
		      const struct edge *edge)
{
	for (__u64 i = sample->nr_branches; i--; ) {
		const struct perf_branch_entry *entry = &sample->branches[i];

		if (entry->from != edge->from || entry->to != edge->to || entry->type != edge->type)
			return false;
		edge = edge[1].from ? edge + 1 : circuit->edges;
	}
	return true;
}

static void print_run(const struct circuit *circuit, const struct sample *sample)
{
	printf("# a false run, oldest first, with the circuit at %p\n", circuit->run);
	for (__u64 i = sample->nr_branches; i--; )
		printf("# circuit+%#llx -> +%#llx, type %d\n",
		       (long long)(sample->branches[i].from - (unsigned long)circuit->run),
		       (long long)(sample->branches[i].to - (unsigned long)circuit->run),
		       sample->branches[i].type);
	fflush(stdout);
}

void circuit_judge(const struct circuit *circuit, const struct sample *sample,
		   struct circuit_tally *tally)
{
	tally->samples++;
	tally->empty += !sample->nr_branches;
	if (!is_inside(circuit, sample))
		return;
	tally->runs++;
	tally->entries += sample->nr_branches;
	for (const struct edge *edge = circuit->edges; edge->from; edge++) {
		if (starts_at(circuit, sample, edge))
			return;
	}
	if (!tally->wrong++)
		print_run(circuit, sample);
}

void circuit_drain(const struct circuit *circuit, struct sampler *sampler,
		   struct circuit_tally *tally)
{
	struct sample sample;

	while (sampler_next(sampler, &sample))
		circuit_judge(circuit, &sample, tally);
}
