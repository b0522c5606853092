// SPDX-License-Identifier: GPL-2.0
/*
 * The rules at return addresses, by file and offset.
 *
 * Most of a stack is the same from one sample to the next, and its outermost
 * functions, main() and interpreter loops, are the longest to read. They are
 * also the first whose code is reclaimed, after which only this knows them.
 *
 * All processes and CPUs share the cache, with no lock, so that it works in any
 * context. An entry's key is stored mixed with its rule: one that is read while
 * it is being written then matches no key. Nothing is ever invalidated, since a
 * file that changes gets new keys.
 */

#include <linux/string.h>

#include "internal.h"

#define SET_BITS	11
#define WAYS		4
#define GOLDEN_RATIO	0x9e3779b97f4a7c15ULL

union packed_rule {
	struct uscan_rule rule;
	u64 words[2];
};

static struct set {
	struct entry {
		u64 check;
		u64 words[2];
		bool used;
	} entries[WAYS];
} sets[1 << SET_BITS] __aligned(sizeof(struct set));

static u8 hands[1 << SET_BITS];

/* Or one process could change its mapping during a scan, and plant a rule for all. */
static bool is_still_mapped(const struct user_text *text)
{
	struct user_text now;

	uscan_find_text(&now, text->start);
	return now.has_key && now.key == text->key && now.start == text->start &&
	       now.size == text->size && now.generation == text->generation;
}

static __always_inline struct entry *find_entry(struct set *set, u64 hash,
						union packed_rule *packed)
{
	struct entry *entry;

	for (entry = set->entries; entry < set->entries + WAYS; entry++) {
		packed->words[0] = READ_ONCE(entry->words[0]);
		packed->words[1] = READ_ONCE(entry->words[1]);
		if ((READ_ONCE(entry->check) ^ packed->words[0] ^ packed->words[1]) == hash)
			return entry;
	}
	return NULL;
}

/* An entry that has been used since the hand last passed it gets a second chance. */
static struct entry *choose_victim(struct set *set)
{
	u8 *hand = &hands[set - sets];
	unsigned int way = READ_ONCE(*hand) % WAYS, tries;

	for (tries = 0; tries < WAYS && READ_ONCE(set->entries[way].used); tries++) {
		WRITE_ONCE(set->entries[way].used, false);
		way = (way + 1) % WAYS;
	}
	WRITE_ONCE(*hand, way + 1);
	return &set->entries[way];
}

/* Here and below, @addr is in the code that the scanner has entered. */
bool uscan_recall(struct uscan *scan, unsigned long addr, struct uscan_rule *rule)
{
	u64 hash = (scan->text->key + addr) * GOLDEN_RATIO;
	struct set *set = &sets[hash >> (64 - SET_BITS)];
	union packed_rule packed;
	struct entry *entry;

	entry = scan->text->has_key ? find_entry(set, hash, &packed) : NULL;
	if (!entry)
		return false;
	if (!READ_ONCE(entry->used))
		WRITE_ONCE(entry->used, true);
	*rule = packed.rule;
	return true;
}

void uscan_remember(struct uscan *scan, unsigned long addr, const struct uscan_rule *rule)
{
	u64 hash = (scan->text->key + addr) * GOLDEN_RATIO;
	struct set *set = &sets[hash >> (64 - SET_BITS)];
	union packed_rule packed = { .rule = *rule }, old;
	struct entry *entry;

	scan->budget -= COST_MAPPING;
	if (!scan->text->has_key || !is_still_mapped(scan->text))
		return;

	entry = find_entry(set, hash, &old) ?: choose_victim(set);
	WRITE_ONCE(entry->words[0], packed.words[0]);
	WRITE_ONCE(entry->words[1], packed.words[1]);
	WRITE_ONCE(entry->check, hash ^ packed.words[0] ^ packed.words[1]);
}
