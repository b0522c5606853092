// SPDX-License-Identifier: GPL-2.0
/*
 * Find how far a function goes, by reading it from top to bottom. It goes on for
 * as long as control can get past every instruction, by falling through or by a
 * short branch. A long branch may be a tail call.
 */

#include <linux/minmax.h>

#include "internal.h"

#define SWEEP_LIMIT		3072
#define MAX_COLD_PART		512
#define PLT_BRANCH		12

/**
 * struct sweep - how far the reading has come
 * @branch:	what the last instruction does
 * @last:	its address
 * @next:	the instruction after it
 * @reach:	the furthest target of a short branch
 * @limit:	the budget at which to give up
 * @ended:	the function may end before @next
 */
struct sweep {
	struct uinsn_branch branch;
	unsigned long last, next, reach;
	int limit;
	bool ended;
};

static struct sweep start_sweep(struct uscan *scan, unsigned long start)
{
	return (struct sweep){ .next = start, .reach = start, .limit = scan->budget - SWEEP_LIMIT };
}

static bool is_padding(const u8 *insn)
{
	return insn[0] == 0x07 && insn[1] == 0x07;
}

static bool sweep_on(struct uscan *scan, struct sweep *sweep)
{
	const u8 *insn = scan->budget > sweep->limit ? uscan_fetch(scan, sweep->next) : NULL;
	unsigned int op;

	if (!insn)
		return false;
	op = uinsn_op(insn);
	/* Padding shows that the call before it does not return. */
	sweep->ended |= sweep->branch.flow == UINSN_CALL && is_padding(insn) &&
			sweep->reach <= sweep->next;
	sweep->last = sweep->next;
	sweep->next += uinsn_length(insn);
	sweep->branch = (struct uinsn_branch){};
	scan->budget -= 2;
	if (uinsn_diverts(op)) {
		scan->budget -= COST_INSN;
		uscan_decode_branch(scan, &sweep->branch, sweep->last, op, uinsn_bits(insn));
	}
	if (sweep->branch.flow == UINSN_DIRECT && uinsn_kind(op) != UINSN_BRCL)
		sweep->reach = max(sweep->reach, sweep->last + sweep->branch.distance);
	sweep->ended |= sweep->branch.always && sweep->reach < sweep->next;
	return true;
}

/* Does the function that @start is in go on as far as @pc? */
bool uscan_is_one_function(struct uscan *scan, unsigned long start, unsigned long pc)
{
	struct sweep sweep = start_sweep(scan, start);

	while (sweep.next < pc && sweep.reach < pc) {
		if (!sweep_on(scan, &sweep) || sweep.ended)
			return false;
	}
	return true;
}

/* As uscan_is_one_function(), even if no call returns but the one that @addr follows */
bool uscan_leads_to_call(struct uscan *scan, unsigned long start, unsigned long addr)
{
	struct sweep sweep = start_sweep(scan, start);

	while (sweep.next < addr && sweep.reach < addr) {
		if (sweep.branch.flow == UINSN_CALL && sweep.reach < sweep.next)
			return false;
		if (!sweep_on(scan, &sweep) || sweep.ended)
			return false;
	}
	return true;
}

/* Could a call to @entry arrive between @low and @high, if need be by a tail call? */
bool uscan_may_lead_into(struct uscan *scan, unsigned long entry, unsigned long low,
			 unsigned long high)
{
	struct sweep sweep = start_sweep(scan, entry);

	if (entry - low <= high - low)
		return true;
	if (uscan_is_plt_branch(scan, entry + PLT_BRANCH))
		return false;
	while (!sweep.ended) {
		if (!sweep_on(scan, &sweep) ||
		    (sweep.branch.flow == UINSN_INDIRECT && sweep.branch.gpr != GPR_RA) ||
		    (sweep.branch.flow == UINSN_DIRECT &&
		     sweep.last + sweep.branch.distance - low <= high - low))
			return true;
	}
	return false;
}

/* Does the function at @entry branch to code that runs straight on to @pc? */
bool uscan_has_cold_part(struct uscan *scan, unsigned long entry, unsigned long pc)
{
	struct sweep sweep = start_sweep(scan, entry);

	while (!sweep.ended && sweep_on(scan, &sweep)) {
		unsigned long target = sweep.last + sweep.branch.distance;

		if (sweep.branch.flow == UINSN_DIRECT && pc - target < MAX_COLD_PART &&
		    scan->budget > sweep.limit && uscan_is_one_function(scan, target, pc))
			return true;
	}
	return false;
}
