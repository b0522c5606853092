// SPDX-License-Identifier: GPL-2.0
/*
 * Find the frame of a function that does not return, from its prologue.
 */

#include <linux/minmax.h>
#include <linux/string.h>

#include "unwind_user_internal.h"

#define PROLOGUE_SIZE		256

/* "stmg ...(%r15)" with a uprobe's breakpoint in place of its opcode and registers */
static bool is_probed_store(u64 bits)
{
	return (bits >> 16 & 0xfffff000ffffULL) == 0x0002f0000024ULL;
}

/* A probed prologue cannot be read, but ends the search: the next is another function's. */
static unsigned long find_prologue(struct uscan *scan, unsigned long pc)
{
	unsigned long end = pc;

	while (scan->budget > 0) {
		unsigned int size = min_t(unsigned long, (end - 1) % TEXT_PAGE + 1,
					  USCAN_WINDOW - UINSN_MAX_LENGTH);
		unsigned long start = end - size, found = 0;
		/* Read on into the previous window, for an instruction that lies in both. */
		unsigned int length = size + min_t(unsigned long, pc - end, 4);
		const u8 *at = scan->text + 5, *stop = scan->text + length;

		if (!load_window(scan, start, length))
			return 0;
		scan->budget -= size / 32;
		/* Look for the last byte of stmg, which a breakpoint leaves alone. */
		while (at < stop && (at = memchr(at, 0x24, stop - at))) {
			unsigned long addr = start + (at - 5 - scan->text);
			u64 bits = uinsn_bits(at - 5);

			scan->budget--;
			if (!(addr & 1) && (stores_linkage(bits) || is_probed_store(bits)))
				found = addr;
			at++;
		}
		if (found)
			return found;
		end = start;
	}
	return 0;
}

/*
 * A function that makes calls has stored %r14 and %r15 in its caller's frame.
 * Take the nearest such store ahead of @pc, and see how far %r15 then moves.
 * The store leaves the stack pointer next to its own address, which lets the
 * walker confirm that this is the right function.
 */
bool uscan_read_prologue(struct uscan *scan, unsigned long pc, struct uscan_rule *rule)
{
	struct uscan_path path = first_path;
	unsigned long start = find_prologue(scan, pc), sp_moved = 0;
	struct uscan_value frame = lost;
	enum uscan_reg reg, base;

	if (!start)
		return false;
	for (path.pc = start; path.pc < pc && path.pc - start < PROLOGUE_SIZE;) {
		const u8 *insn = fetch(scan, path.pc);
		unsigned int op;
		u64 bits;

		if (!insn)
			return false;
		op = uinsn_op(insn);
		bits = uinsn_bits(insn);
		if (path.pc == start && !is_prologue(bits))
			return false;
		/* A loop that probes a large frame moves %r15 more than once. */
		if ((uinsn_kind(op) == UINSN_BRC || uinsn_kind(op) == UINSN_COND_REL) &&
		    path.pc + 2 * uinsn_imm16(bits) <= sp_moved)
			return false;
		if (uinsn_kind(op) == UINSN_UNKNOWN || uinsn_kind(op) >= UINSN_BRC)
			break;
		if (uinsn_writes(op, bits) & R(15))
			sp_moved = path.pc;
		scan->budget -= COST_INSN + COST_DEAR;
		path.pc += uinsn_length(insn);
		if (uinsn_kind(op) == UINSN_STMG)
			uscan_store_multiple(&path, bits);
		else if (is_move(op))
			uscan_move(&path, op, bits);
		else
			path.dirty |= uinsn_writes_many(op, bits);

		/* Nothing but a frame pointer points to the very bottom of the frame. */
		if (same(get(&path, 11), get(&path, 15)) && get(&path, 15).offset < 0) {
			frame = get(&path, 11);
			break;
		}
	}

	base = frame.how == USCAN_LOST ? USCAN_SP : USCAN_FP;
	frame = get(&path, gpr_of[base]);
	if (frame.how != USCAN_SUM || frame.base != USCAN_SP)
		return false;
	/* Past the prologue there is a frame, and %r15 stays put unless %r11 marks it. */
	if (path.pc != pc && (frame.offset >= 0 || (scan->sp_moves && base == USCAN_SP)))
		return false;
	for (reg = 0; reg < USCAN_REGS; reg++) {
		struct uscan_value slot = path.saved.reg[reg];

		slot.base = base;
		slot.offset -= frame.offset;
		rule->reg[reg] = slot.how == USCAN_LOAD ? slot : first_path.now.reg[reg];
	}
	return true;
}
