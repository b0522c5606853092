// SPDX-License-Identifier: GPL-2.0
/*
 * Samples a program whose calls are known, and fails if any user stack is wrong or if fewer than
 * 99% of them are whole. With -s, short ones count too. docs/stack-cases.md describes it.
 */
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "calls.h"
#include "files.h"
#include "profile.h"

#define MIN_WHOLE_PERCENT	99
#define EXAMPLES		4
#define EXAMPLE_ENTRIES		9

static const char usage[] =
	"usage: callcheck [-e EVENT,...] [-r chain|bpf|lbr] [-n SAMPLES] [-o FILE] [-s]\n"
	"                 SOURCE CMD...";
static const char * const columns[] = { "whole", "short", "wrong", "unjudged" };

/* The samples that have one stack, and so one ruling */
static struct pile {
	u64 hash;
	unsigned int samples;
	struct ruling ruling;
	struct site *sites;
	size_t count;
} **piles;
static size_t nr_piles;

static int by_hash(const void *left, const void *right)
{
	const struct pile *a = left, *b = right;

	return (a->hash > b->hash) - (a->hash < b->hash);
}

static int by_samples(const void *left, const void *right)
{
	const struct pile *a = *(struct pile **)left, *b = *(struct pile **)right;

	return (int)b->samples - (int)a->samples;
}

/* One address can be in different files at different times. */
static u64 hash_stack(const struct process *process, const struct user_stack *stack)
{
	u64 hash = mix(2 * stack->in_child + stack->false_marker, stack->pc);

	for (size_t i = 0; i < stack->count; i++) {
		const struct mapping *map = process_mapping(process, stack->ips[i]);

		hash = mix(mix(hash, stack->ips[i]), map ? (uintptr_t)map->image : 0);
	}
	return hash;
}

/* s390 follows an address in a uprobe's out-of-line slot with the probed one, here an entry. */
static bool starts_in_slot(const struct process *process, const struct user_stack *stack)
{
	struct place slot, probed;

	if (stack->count < 2)
		return false;
	slot = process_place(process, stack->ips[0]);
	probed = process_place(process, stack->ips[1]);
	return slot.file && !strcmp(slot.file->path, "[uprobes]") && probed.image &&
	       image_is_entry(probed.image, probed.addr);
}

/* A task that is exiting gives up its memory before its last sample. */
static bool has_no_stack(const struct tick *tick, const struct user_stack *stack)
{
	struct site site = site_at(tick, stack->pc, NULL);
	struct image *image = site.place.image;
	const struct symbol *symbol = image ? image_symbol(image, site.place.addr) : NULL;

	return !stack->count && symbol && !strcasecmp(symbol->name, "_exit");
}

/*
 * A return probe's trampoline starts the page of the slots. A task there has returned, so its
 * stack starts in the caller, which the calls must then confirm.
 */
static bool is_at_return_probe(struct tick *tick, const struct user_stack *stack)
{
	struct place place = site_at(tick, stack->pc, NULL).place;

	return place.file && !strcmp(place.file->path, "[uprobes]") && stack->pc % 4096 == 0;
}

static void judge(struct pile *pile, const struct process *process, const struct user_stack *stack)
{
	struct tick tick = { .pid = stack->pid, .snapshot.process = process };
	const u64 *ips = stack->ips + starts_in_slot(process, stack);

	pile->count = stack->ips + stack->count - ips;
	pile->sites = zalloc(pile->count * sizeof(*pile->sites));
	for (size_t i = 0; i < pile->count; i++)
		pile->sites[i] = site_at(&tick, ips[i], i ? &pile->sites[i - 1] : NULL);
	if (has_no_stack(&tick, stack))
		pile->ruling = (struct ruling){ WHOLE, "the task has no stack any more" };
	else if (stack->false_marker)
		pile->ruling = (struct ruling){ WRONG, "an entry reads as a context marker" };
	else if (stack->count && stack->ips[0] != stack->pc && !is_at_return_probe(&tick, stack))
		pile->ruling = (struct ruling){ WRONG, "it does not start at the sampled address" };
	else
		pile->ruling = calls_rule(process, pile->sites, pile->count, stack->in_child);
}

static void on_stack(const struct user_stack *stack)
{
	const struct process *process = process_find(stack->pid);
	struct pile key = { .hash = hash_stack(process, stack) }, *pile;
	static void *tree;
	struct pile **found = tfind(&key, &tree, by_hash);

	if (found) {
		(*found)->samples++;
		return;
	}
	pile = zalloc(sizeof(*pile));
	*pile = (struct pile){ .hash = key.hash, .samples = 1 };
	judge(pile, process, stack);
	tsearch(pile, &tree, by_hash);
	piles = grow(piles, nr_piles, sizeof(pile));
	piles[nr_piles++] = pile;
}

static void print_pile(FILE *file, const struct pile *pile, size_t max_entries)
{
	fprintf(file, "%u\t%s\t%s\t", pile->samples, columns[pile->ruling.column],
		pile->ruling.why);
	for (size_t i = 0; i < pile->count && i < max_entries; i++) {
		char *name = site_name(&pile->sites[i]);

		fprintf(file, "%s%s", i ? " < " : "", name);
		free(name);
	}
	if (pile->count > max_entries)
		fprintf(file, " < %zu more", pile->count - max_entries);
	fputc('\n', file);
}

static bool report(unsigned int wanted, bool may_be_short)
{
	unsigned int counts[NR_COLUMNS] = {}, shown[NR_COLUMNS] = {}, all = 0, good;

	qsort(piles, nr_piles, sizeof(*piles), by_samples);
	for (size_t i = 0; i < nr_piles; i++) {
		enum column column = piles[i]->ruling.column;

		counts[column] += piles[i]->samples;
		all += piles[i]->samples;
		if (column != WHOLE && shown[column]++ < EXAMPLES)
			print_pile(stdout, piles[i], EXAMPLE_ENTRIES);
	}
	printf("%u samples", all);
	for (int column = 0; column < NR_COLUMNS; column++)
		printf(", %u %s", counts[column], columns[column]);
	puts(all < wanted ? ", which is too few" : "");
	good = counts[WHOLE] + (may_be_short ? counts[SHORT] : 0);
	return all >= wanted && !counts[WRONG] && good * 100 >= all * MIN_WHOLE_PERCENT;
}

static enum reader reader_named(const char *name)
{
	static const char * const names[] = {
		[READ_CHAIN] = "chain", [READ_BPF] = "bpf", [READ_LBR] = "lbr",
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (!strcmp(name, names[i]))
			return i;
	}
	die("%s", usage);
}

int main(int argc, char **argv)
{
	struct request request = { .events = copy_string("cpu-clock"), .samples = 1000 };
	FILE *listing = NULL;
	bool holds, may_be_short = false;
	int option;

	while ((option = getopt(argc, argv, "+e:r:n:o:s")) != -1) {
		if (option == 'e') {
			request.events = optarg;
		} else if (option == 'r') {
			request.reader = reader_named(optarg);
		} else if (option == 'n' && atoi(optarg) > 0) {
			request.samples = atoi(optarg);
		} else if (option == 'o') {
			listing = fopen(optarg, "we");
			if (!listing)
				die("%s: %m", optarg);
		} else if (option == 's') {
			may_be_short = true;
		} else {
			die("%s", usage);
		}
	}
	if (argc - optind < 2)
		die("%s", usage);
	calls_read(argv[optind]);
	request.command = argv + optind + 1;
	search_path.own_vdso = true;
	jit_directory = "/tmp";

	profile(&request, on_stack);
	holds = report(request.samples, may_be_short);
	for (size_t i = 0; listing && i < nr_piles; i++)
		print_pile(listing, piles[i], MAX_ENTRIES);
	return holds ? STATUS_HOLDS : STATUS_FAILS;
}
