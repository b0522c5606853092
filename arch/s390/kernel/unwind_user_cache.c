// SPDX-License-Identifier: GPL-2.0
/*
 * What the scanner has found at recent return addresses.
 *
 * Most of a stack is the same from one sample to the next, and its outermost
 * functions, main() and interpreter loops, are the longest to read.
 *
 * Nothing is ever invalidated. Code that replaces other code has a different
 * fingerprint, and the walker checks each rule against the stack anyway.
 */

#include <linux/hash.h>
#include <linux/irqflags.h>
#include <linux/minmax.h>
#include <linux/percpu.h>
#include "unwind_user_cache.h"

#define SET_BITS	7

struct entry {
	u64 program;
	unsigned long ip;
	u32 fingerprint;
	struct uscan_rule rule;
};

struct set {
	struct entry recent, older;
};

/* Interrupts must be off: a sample can interrupt a walk made for a tracer. */
static DEFINE_PER_CPU(struct set, sets[1 << SET_BITS]);

static struct set *set_of(const struct uscan_key *key)
{
	return this_cpu_ptr(&sets[hash_64(key->ip ^ key->program, SET_BITS)]);
}

static bool matches(const struct entry *entry, const struct uscan_key *key)
{
	return entry->ip == key->ip && entry->program == key->program &&
	       entry->fingerprint == key->fingerprint;
}

bool uscan_cache_find(const struct uscan_key *key, struct uscan_rule *rule)
{
	struct set *set;

	guard(irqsave)();
	set = set_of(key);
	if (!matches(&set->recent, key)) {
		if (!matches(&set->older, key))
			return false;
		swap(set->recent, set->older);
	}
	*rule = set->recent.rule;
	return true;
}

void uscan_cache_add(const struct uscan_key *key, const struct uscan_rule *rule)
{
	struct set *set;

	guard(irqsave)();
	set = set_of(key);
	set->older = set->recent;
	set->recent = (struct entry){ key->program, key->ip, key->fingerprint, *rule };
}
