// SPDX-License-Identifier: GPL-2.0
/*
 * Find a function's caller from the code before the interrupted instruction.
 *
 * This is for when the code ahead leads to no call and no return: in an endless
 * loop, before an indirect jump, or on the way to a trap. The code behind tells
 * whether there is a frame. That is exact within a block, but beyond it a
 * compiler may have laid code that has a frame beside code that has none. The
 * link register tells whether the return address has been saved: it is stale
 * exactly if it points into the function itself.
 */

#include <linux/minmax.h>

#include "internal.h"

#define MAX_INSNS	4096

/* Once a frame has been seen, how much further to look for the prologue */
#define PROLOGUE_REACH	128

#define MAX_COLD_INSNS	1024

/* The short form of a traceback table, which is all that GCC writes for Linux */
struct traceback {
	u32 zero;
	u8 version, language, flags[3], saved_gprs, params[2];
};

#define TB_STORES_BACK_CHAIN	0x80

/**
 * struct history - what the code before an instruction does
 * @crossed:	the end of another block has been passed
 * @frames:	some of the code has a frame
 * @after_call:	there is an ordinary call before any block ends
 * @pushed:	the instruction that makes the frame has been passed
 * @sure:	the frame is made on every path to the instruction
 * @lost_lr:	there is an scv, or a call that needs no frame
 * @reads_lr:	there is an mflr r0, with which compilers save LR
 * @saves_first: it comes before the frame is made, and so on every path
 * @sets_lr:	there is an mtlr
 * @at_start:	there is no frame where the search ended
 * @at_entry:	that is where the registers say that the function was entered
 */
struct history {
	bool crossed, frames, after_call, pushed, sure, at_start, at_entry;
	bool lost_lr, reads_lr, saves_first, sets_lr;
};

static bool writes_sp(u32 insn)
{
	return ustack_gprs_written(insn) & BIT(_R1);
}

static bool adds_to_sp(u32 insn)
{
	return insn >> 16 == PPC_RAW_ADDI(_R1, _R1, 0) >> 16;
}

/*
 * A function may begin by setting r2, and ends with a traceback table. That is
 * a 0 and then flags with opcode 0, or three zeros. A lone 0 is only padding.
 */
static bool parts_functions(struct ustack *walk, unsigned long addr, u32 insn)
{
	u32 other;

	if (insn)
		return insn >> 16 == PPC_RAW_ADDIS(_R2, _R12, 0) >> 16 ||
		       insn >> 16 == PPC_RAW_ADDIS(_R2, 0, 0) >> 16;
	if (ustack_insn(walk, addr + INSN_SIZE, &other) && other && !get_op(other))
		return true;
	return ustack_insn(walk, addr - INSN_SIZE, &other) && !other &&
	       ustack_insn(walk, addr - 2 * INSN_SIZE, &other) && !other;
}

static bool in_same_function(struct ustack *walk, unsigned long a, unsigned long b)
{
	unsigned long addr = min(a, b), end = max(a, b);
	u32 insn;

	if (end - addr > MAX_INSNS * INSN_SIZE)
		return false;
	for (; addr < end; addr += INSN_SIZE) {
		if (walk->budget-- <= 0 || !ustack_insn(walk, addr, &insn) ||
		    parts_functions(walk, addr, insn))
			return false;
	}
	return true;
}

/* Where the function was entered, if the registers say so, or 0 */
static unsigned long entry_of(struct ustack *walk, unsigned long lr)
{
	struct ustack_frame *frame = &walk->frame;
	unsigned long ctr;

	if (ustack_reg(walk, frame, REG_CTR, &ctr) && ctr == frame->ip && ctr == frame->reg[_R12])
		return ctr;
	return ustack_call_site(walk, lr) == SITE_CALL ? ustack_call_target(walk, lr) : 0;
}

/* Returns false if nothing further back can matter. */
static bool note(struct ustack *walk, struct history *h, unsigned long addr, u32 insn)
{
	if (parts_functions(walk, addr, insn)) {
		/* A JIT has data between the parts of one function too. */
		h->at_start = insn || ustack_is_compiled(walk, addr);
		return false;
	}
	if (is_call(insn) && !ustack_call_needs_no_frame(walk, addr)) {
		/* That was no prologue, or this is another function. */
		if (h->pushed) {
			h->sure = false;
			return false;
		}
		/* The call may be one that never returns. */
		h->after_call |= !h->crossed;
		h->frames = true;
		h->crossed = true;
	} else if (is_call(insn) || is_scv(insn)) {
		h->lost_lr = true;
	} else if (is_branch(insn) || always_traps(insn)) {
		/* A branch before the prologue may lead round it. */
		if (h->pushed && h->crossed)
			h->sure = false;
		h->crossed |= !h->pushed && ends_block(insn);
	} else if (insn == PPC_RAW_MFLR(_R0)) {
		h->reads_lr = true;
		h->saves_first |= h->pushed;
	} else if (is_mtlr(insn)) {
		h->sets_lr = true;
	} else if (is_push(insn)) {
		h->frames = true;
		h->pushed = true;
		h->sure = true;
	} else if (writes_sp(insn)) {
		/* In this very block, that was an epilogue, or something stranger. */
		if (!h->crossed && !h->frames) {
			h->at_start = h->sets_lr && adds_to_sp(insn) && (s16)insn > 0;
			return false;
		}
		h->frames = true;
	}
	return true;
}

static struct history read_history(struct ustack *walk, unsigned long entry)
{
	unsigned long addr = walk->frame.ip;
	struct history h = {};
	int left = MAX_INSNS;
	u32 insn;

	while (addr != entry) {
		addr -= INSN_SIZE;
		left = h.frames ? min(left - 1, PROLOGUE_REACH) : left - 1;
		if (!left || walk->budget-- <= 0 || !ustack_insn(walk, addr, &insn)) {
			h.sure &= !h.crossed;
			return h;
		}
		if (!note(walk, &h, addr, insn))
			return h;
	}
	h.at_start = true;
	h.at_entry = true;
	return h;
}

/*
 * GCC puts the traceback table of a split function after its cold part. If
 * that speaks of a frame and no prologue comes first, the hot part makes it.
 */
static bool is_cold_part_with_frame(struct ustack *walk, unsigned long addr)
{
	unsigned long end = addr + MAX_COLD_INSNS * INSN_SIZE;
	struct traceback table;
	u32 insn;

	for (; addr < end && walk->budget-- > 0; addr += INSN_SIZE) {
		if (!ustack_insn(walk, addr, &insn) || is_push(insn))
			break;
		if (!insn)
			return ustack_copy(walk, &table, addr, sizeof(table)) && !table.version &&
			       table.flags[2] & TB_STORES_BACK_CHAIN && !table.params[1];
		if (parts_functions(walk, addr, insn))
			break;
	}
	return false;
}

static bool leave_frameless(struct ustack *walk, struct ustack_frame *frame, bool lost_lr)
{
	unsigned long ret = frame->reg[REG_LR], sp = frame_sp(frame);

	if (lost_lr && in_same_function(walk, ret, frame->ip) &&
	    !ustack_word(walk, sp + LR_SAVE, &ret))
		return false;
	return ustack_return_to(walk, frame, ret, sp, FRAME_RETURNED);
}

/* A function need not save LR until it makes a call. */
static bool leave_unsaved(struct ustack *walk, struct ustack_frame *frame)
{
	unsigned long chain;

	return ustack_word(walk, frame_sp(frame), &chain) && chain > frame_sp(frame) &&
	       ustack_return_to(walk, frame, frame->reg[REG_LR], chain, FRAME_CALLING);
}

/* For a function whose start is known, and which LR has not been seen to point into */
static bool lr_is_live(struct ustack *walk, const struct history *h, unsigned long lr,
		       unsigned long ip)
{
	const unsigned long reach = MAX_INSNS * INSN_SIZE;

	if (!h->reads_lr)
		return lr < ip + reach || ip - ustack_call_target(walk, lr) < reach;
	/* It saves LR on some paths. A call from its cold part leaves LR outside it, yet stale. */
	return !h->saves_first &&
	       (h->at_entry ||
		(ustack_is_compiled(walk, ip) && lr - walk->text.start >= walk->text.size));
}

/**
 * ustack_read_behind() - Find the caller of the interrupted @walk->frame
 * @walk: the walk
 * @caller: the result, unless that is BEHIND_NOTHING
 *
 * Return: how good the evidence is.
 */
enum behind ustack_read_behind(struct ustack *walk, struct ustack_frame *caller)
{
	unsigned long ip = walk->frame.ip, lr = walk->frame.reg[REG_LR];
	bool is_probed = ustack_real_return(lr, frame_sp(&walk->frame)) != lr;
	unsigned long entry = entry_of(walk, lr);
	struct history h = read_history(walk, entry);
	bool is_stale, has_saved;

	*caller = walk->frame;
	if (!h.frames && h.at_start && !h.at_entry && !h.sets_lr && ustack_is_compiled(walk, ip))
		h.frames = is_cold_part_with_frame(walk, ip);
	if (!h.frames && h.at_start)
		return leave_frameless(walk, caller, h.lost_lr) ? BEHIND_CALLER : BEHIND_NOTHING;

	is_stale = !is_probed && (h.frames || lr == ip) && (h.sure || h.after_call || !h.lost_lr) &&
		   (ustack_call_site(walk, lr) <= SITE_GENERATED || in_same_function(walk, lr, ip));
	has_saved = ustack_leave_frame(walk, caller) == STEP_DONE;
	/* In a recursion, a live LR points into the function too. */
	if (!h.sure && entry && entry <= ip && in_same_function(walk, entry, lr) &&
	    in_same_function(walk, entry, ip))
		return has_saved && h.frames ? BEHIND_HINT : BEHIND_NOTHING;
	if (has_saved && caller->kind == FRAME_CALLING && (is_stale || lr == caller->ip))
		return BEHIND_CALLER;
	if (has_saved && h.sure && h.after_call && h.saves_first)
		return BEHIND_CALLER;
	if (h.at_start && h.sure && !is_stale && lr_is_live(walk, &h, lr, ip)) {
		*caller = walk->frame;
		return leave_unsaved(walk, caller) ? BEHIND_CALLER : BEHIND_NOTHING;
	}
	return has_saved && h.frames ? BEHIND_HINT : BEHIND_NOTHING;
}

/* Did the function that made the call before @ip take its r1 from somewhere else? */
bool ustack_switched_stacks(struct ustack *walk, unsigned long ip)
{
	u32 insn;

	for (int i = 1; i <= PROLOGUE_REACH && walk->budget-- > 0; i++) {
		ip -= INSN_SIZE;
		if (!ustack_insn(walk, ip, &insn) || parts_functions(walk, ip, insn) ||
		    (is_push(insn) && is_stdu(insn)))
			break;
		if (writes_sp(insn) && !adds_to_sp(insn))
			return true;
	}
	return false;
}
