// SPDX-License-Identifier: GPL-2.0
/*
 * Find how far a function goes, by reading it from top to bottom. It goes on for
 * as long as control can get past every instruction, by falling through or by a
 * short branch. A long branch may be a tail call.
 */

#include <linux/minmax.h>

#include "internal.h"

#define SWEEP_LIMIT		4096
#define MAX_COLD_PART		4096
#define FUNCTION_ALIGN		8
#define HOOK_CALL_SIZE		18
#define LAYOUT_SIZE		2048UL

/**
 * struct sweep - how far the reading has come
 * @branch:	what the last instruction does
 * @last:	its address
 * @next:	the instruction after it
 * @reach:	the furthest target of a short branch
 * @limit:	the budget at which to give up
 * @wants_registers: fill in the members from @writes to @uses_frame
 * @writes:	the registers that the last instruction changes, or copies away
 * @stores:	the registers that it stores
 * @copies:	the USCAN_FPR() that it copies one to, as a leaf does to save it, or 0
 * @lowers_stack: it subtracts from %r15
 * @allocates:	it changes %r15 by an amount that is not in the code
 * @calls_hook:	it is the "stg %r14,8(%r15)" before a call of _mcount
 * @uses_frame:	it names a place above the save area at %r15
 * @is_padding:	it is "nopr %r7"
 * @leaves:	it may be a tail call
 * @ended:	the function may end before @next
 */
struct sweep {
	struct uinsn_branch branch;
	unsigned long last, next, reach;
	int limit;
	bool wants_registers;
	u16 writes, stores;
	u8 copies;
	bool lowers_stack, allocates, calls_hook, uses_frame, is_padding, leaves;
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

static bool is_padded(struct uscan *scan, unsigned long addr)
{
	const u8 *insn = uscan_fetch(scan, addr);

	return insn && is_padding(insn);
}

static bool is_system_call(struct uscan *scan, unsigned long addr)
{
	const u8 *insn = uscan_fetch(scan, addr);

	return insn && uinsn_kind(uinsn_op(insn)) == UINSN_SVC;
}

static void note_registers(struct sweep *sweep, unsigned int op, u64 bits)
{
	enum uinsn_kind kind = uinsn_kind(op);
	bool has_address = bits >> 56 == 0xe3;		/* the RXY format */

	sweep->copies = kind == UINSN_LDGR ? USCAN_FPR(uinsn_field(bits, 24)) : 0;
	sweep->writes = sweep->copies ? GPR(uinsn_reg(op, bits)) & ~GPR(GPR_SP) :
					uinsn_writes_many(op, bits);
	sweep->stores = kind == UINSN_STMG ? uinsn_range(bits) :
			kind == UINSN_STG ? GPR(uinsn_reg(op, bits)) : 0;
	sweep->lowers_stack = sweep->writes == GPR(GPR_SP) &&
			      ((kind == UINSN_AGHI && uinsn_imm16(bits) < 0) ||
			       (kind == UINSN_LAY && uinsn_disp20(bits) < 0));
	sweep->allocates = sweep->writes == GPR(GPR_SP) &&
			   (kind == UINSN_PLAIN || kind == UINSN_LGR);
	sweep->calls_hook = bits >> 16 == 0xe3e0f0080024ULL;
	sweep->uses_frame = has_address && uinsn_field(bits, 16) == GPR_SP &&
			    uinsn_disp20(bits) >= SAVE_AREA_SIZE && !(sweep->writes & GPR(GPR_SP));
}

static bool sweep_on(struct uscan *scan, struct sweep *sweep)
{
	const u8 *insn = scan->budget > sweep->limit ? uscan_fetch(scan, sweep->next) : NULL;
	unsigned int op;

	if (!insn)
		return false;
	op = uinsn_op(insn);
	/* Padding shows that the call before it does not return. */
	sweep->is_padding = is_padding(insn);
	sweep->ended |= sweep->branch.flow == UINSN_CALL && sweep->is_padding &&
			sweep->reach <= sweep->next;
	if (sweep->wants_registers)
		note_registers(sweep, op, uinsn_bits(insn));
	sweep->last = sweep->next;
	sweep->next += uinsn_length(insn);
	sweep->branch = (struct uinsn_branch){};
	scan->budget -= sweep->wants_registers ? COST_INSN : COST_INSN - 1;
	if (uinsn_diverts(op)) {
		scan->budget -= COST_INSN;
		uscan_decode_branch(scan, &sweep->branch, sweep->last, op, uinsn_bits(insn));
	}
	if (sweep->branch.flow == UINSN_DIRECT && uinsn_kind(op) != UINSN_BRCL)
		sweep->reach = max(sweep->reach, sweep->last + sweep->branch.distance);
	sweep->leaves = sweep->branch.flow == UINSN_INDIRECT ? sweep->branch.gpr != GPR_RA :
			sweep->branch.flow == UINSN_DIRECT && uinsn_kind(op) == UINSN_BRCL;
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

/* Could a call to @entry arrive at @pc, if need be by a tail call? */
bool uscan_may_lead_to(struct uscan *scan, unsigned long entry, unsigned long pc)
{
	struct sweep sweep = start_sweep(scan, entry);

	while (!sweep.ended) {
		if (sweep.next == pc || !sweep_on(scan, &sweep) || sweep.leaves)
			return true;
	}
	return false;
}

/* Does straight code lead from the call before @addr to @pc, and leave %r14 alone? */
bool uscan_keeps_r14(struct uscan *scan, unsigned long addr, unsigned long pc)
{
	struct sweep sweep = start_sweep(scan, addr);

	sweep.wants_registers = true;
	while (sweep.next < pc) {
		if (sweep.ended || !sweep_on(scan, &sweep) || sweep.writes & GPR(GPR_RA))
			return false;
	}
	/* A task that is in exit() stands past the end of its function. */
	return !sweep.ended || is_system_call(scan, sweep.last);
}

static void start_function(struct uscan_layout *layout, unsigned long entry)
{
	*layout = (struct uscan_layout){ .entry = entry };
}

/**
 * uscan_read_layout() - look for the start of a function before an address
 * @scan:	the scanner
 * @prologue:	the nearest one before @pc, if it is known
 * @pc:		the address
 * @layout:	the result
 *
 * Functions are aligned, and labels are not. So padding shows that a function
 * starts, and after any other gap that is aligned, one may. If the code there
 * lowers %r15 or calls _mcount, one does. If it uses a frame, or a register that
 * nothing else has saved, none has.
 */
void uscan_read_layout(struct uscan *scan, unsigned long prologue, unsigned long pc,
		       struct uscan_layout *layout)
{
	/* To start in the middle of a prologue would be to see a leaf lower %r15. */
	bool from_prologue = prologue > USCAN_NO_PROLOGUE &&
			     pc - prologue <= LAYOUT_SIZE + PROLOGUE_SIZE;
	unsigned long size = min(pc - scan->text->start, LAYOUT_SIZE);
	struct sweep sweep = start_sweep(scan, from_prologue ? prologue : pc - size);
	unsigned long gap = 0;

	*layout = (struct uscan_layout){
		.may_have_ended = !from_prologue, .allocates = !from_prologue,
	};
	sweep.wants_registers = true;
	while (sweep.next < pc && sweep_on(scan, &sweep)) {
		if (sweep.calls_hook) {
			sweep.next = min(sweep.last + HOOK_CALL_SIZE, pc);
			start_function(layout, sweep.next);
			continue;
		}
		if (sweep.lowers_stack && gap)
			start_function(layout, gap);
		layout->allocates |= sweep.allocates;
		layout->may_save |= sweep.copies && layout->may_have_ended;
		if (sweep.uses_frame ||
		    (sweep.writes & SAVED_BY_PROLOGUE && !layout->may_save && !layout->entry))
			layout->may_have_ended = false;
		if (sweep.writes & GPR(GPR_SP))
			layout->last_move = sweep.last;
		if (sweep.copies && sweep.writes == GPR(GPR_FP) && !(layout->changed & GPR(GPR_FP)))
			layout->fp_copy = sweep.copies;
		/* Once %r11 has been saved, a loop may have changed it further down. */
		layout->changed |= sweep.writes | (sweep.stores & GPR(GPR_FP));

		if (sweep.branch.flow != UINSN_NEXT) {
			layout->branched |= !layout->fp_copy;
			gap = 0;
		}
		/* The call may be one that never returns. */
		if (sweep.branch.flow == UINSN_CALL && sweep.reach < sweep.next &&
		    sweep.next % FUNCTION_ALIGN == 0)
			layout->may_have_ended = true;
		if (!sweep.ended || is_padded(scan, sweep.next))
			continue;

		sweep.ended = false;
		gap = sweep.next % FUNCTION_ALIGN ? 0 : sweep.next;
		if (gap && sweep.is_padding)
			start_function(layout, gap);
		else if (gap)
			layout->may_have_ended = true;
	}
	/* Decoding that began inside an instruction has not fallen into step. */
	if (sweep.next != pc)
		*layout = (struct uscan_layout){
			.may_have_ended = true, .may_save = true, .allocates = true,
		};
}

/**
 * uscan_find_hot_part() - see whether some code is an interpreter's cold part
 * @scan:	the scanner
 * @pc:		the code, which leads to no return
 * @dispatch:	the indirect branch that it leads to instead, or 0
 * @layout:	that of @pc, and then that of @dispatch if it is in a hot part
 *
 * Return: the hot part's prologue, USCAN_NO_PROLOGUE, or 0 if that cannot be told.
 */
unsigned long uscan_find_hot_part(struct uscan *scan, unsigned long pc, unsigned long dispatch,
				  struct uscan_layout *layout)
{
	/* GNU ld puts cold parts first, so one that comes later has to be plain to see. */
	bool is_later = dispatch > pc && (layout->entry || layout->may_have_ended);
	struct uscan_layout hot;
	unsigned long prologue;

	if (!dispatch || (!is_later && dispatch >= layout->entry))
		return USCAN_NO_PROLOGUE;
	if (scan->budget <= scan->lowest / 2) {
		scan->unfinished = true;
		return 0;
	}
	prologue = uscan_find_prologue(scan, dispatch, is_later ? pc : 0);
	if (prologue <= USCAN_NO_PROLOGUE)
		return prologue;
	uscan_read_layout(scan, prologue, dispatch, &hot);
	if (hot.entry)
		return USCAN_NO_PROLOGUE;
	*layout = hot;
	return prologue;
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
