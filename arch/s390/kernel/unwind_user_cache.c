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
#include <linux/preempt.h>
#include "unwind_user_cache.h"

#define SET_BITS	7

struct entry {
	struct uscan_program program;
	unsigned long ip;
	u32 fingerprint;
	struct uscan_rule rule;
};

struct set {
	struct entry recent, older;
};

/*
 * Interrupts must be off: a sample can interrupt a walk made for a tracer.
 * That does not hold off a machine check, so NMI context goes without.
 */
static DEFINE_PER_CPU(struct set, sets[1 << SET_BITS]);

static struct set *set_of(const struct uscan_key *key)
{
	return this_cpu_ptr(&sets[hash_64(key->ip ^ key->program.start_time, SET_BITS)]);
}

static bool matches(const struct entry *entry, const struct uscan_key *key)
{
	return entry->ip == key->ip && entry->fingerprint == key->fingerprint &&
	       entry->program.start_time == key->program.start_time &&
	       entry->program.exec_id == key->program.exec_id;
}

bool uscan_cache_find(const struct uscan_key *key, struct uscan_rule *rule)
{
	struct set *set;

	if (in_nmi())
		return false;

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

	if (in_nmi())
		return;

	guard(irqsave)();
	set = set_of(key);
	set->older = set->recent;
	set->recent = (struct entry){ key->program, key->ip, key->fingerprint, *rule };
}
