// SPDX-License-Identifier: GPL-2.0
/*
 * Read the code that leads straight to an instruction. Before an indirect
 * branch, that often shows where the branch can go.
 */

#include <linux/minmax.h>
#include <linux/string.h>

#include "internal.h"

#define LEAD_IN_SIZE		96
#define SHORT_LEAD_IN_SIZE	56
#define LONG_LEAD_IN_SIZE	240
#define CHAIN_STORE_REACH	64UL
#define LEAD_IN_SETTLE		16

#define RELOAD_AFTER_MCOUNT	0xe3e0f0080004ULL	/* lg %r14,8(%r15) */

static bool is_larl(u64 bits)
{
	return (bits >> 48 & 0xff0f) == 0xc000;
}

/* "agf %rN,0(%rN,%rM)", in either order: LLVM adds an entry to its table's address. */
static bool adds_entry(u64 bits)
{
	unsigned int gpr = uinsn_field(bits, 8);

	return (bits >> 16 & 0xff000fffffffULL) == 0xe30000000018ULL &&
	       (uinsn_field(bits, 12) == gpr || uinsn_field(bits, 16) == gpr);
}

static void note_table(struct uscan_lead_in *lead, unsigned long pc, unsigned int writes, u64 bits)
{
	unsigned int operands = GPR(uinsn_field(bits, 12)) | GPR(uinsn_field(bits, 16));
	bool from_label = lead->is_label & operands;

	lead->is_case &= ~writes;
	if (is_larl(bits) && !lead->is_case) {
		lead->label = pc + 2 * uinsn_imm32(bits);
		lead->is_label = writes;
		return;
	}
	if (from_label && adds_entry(bits) && lead->is_label & writes) {
		lead->is_case = writes;
		lead->entry_size = sizeof(s32);
	} else if (from_label && (bits >> 16 & 0xff000fffffffULL) == 0xe30000000004ULL) {
		lead->is_case = writes;
		lead->entry_size = sizeof(s64);
	}
	lead->is_label &= ~writes;
}

static void note_stage(struct uscan_lead_in *lead, unsigned int op, unsigned int writes, u64 bits)
{
	if (writes & GPR(GPR_SP))
		lead->stage = uinsn_kind(op) == UINSN_LG ? USCAN_POPPED : USCAN_MOVED;
	else if (bits >> 16 == 0xe3e0f0080024ULL)		/* stg %r14,8(%r15) */
		lead->stage = USCAN_ENTERING;
	else if (lead->stage == USCAN_MOVED && uinsn_kind(op) == UINSN_STG && !uinsn_disp20(bits))
		lead->stage = USCAN_SETTLED;
}

static void note_insn(struct uscan_lead_in *lead, unsigned long pc, unsigned int op, u64 bits)
{
	unsigned int writes = uinsn_writes_many(op, bits), base = uinsn_field(bits, 16);
	bool restores = uinsn_kind(op) == UINSN_LMG || uinsn_kind(op) == UINSN_LGDR;
	struct uinsn_branch branch;

	if (uinsn_diverts(op)) {
		uinsn_branch(&branch, op, bits);
		/* What follows a call may be another function. */
		if (branch.always || branch.flow == UINSN_CALL) {
			*lead = (struct uscan_lead_in){};
			return;
		}
	}
	/* This only undoes a call of _mcount. */
	if (bits >> 16 == RELOAD_AFTER_MCOUNT && !lead->computed && !lead->restored)
		return;
	if (uinsn_kind(op) == UINSN_LG) {
		restores = base == GPR_SP && !uinsn_field(bits, 12) &&
			   (uinsn_disp20(bits) < SAVE_AREA_SIZE || writes == GPR(GPR_SP));
		/* "lg %r14,8(%r11)" as V8 has it, or from a save area at any register */
		restores |= bits >> 16 == 0xe3e0b0080004ULL ||
			    (bits >> 16 & 0xffff0fffffffULL) == 0xe3e000700004ULL;
		lead->read |= GPR(base) | GPR(uinsn_field(bits, 12));
	}
	if (uinsn_kind(op) == UINSN_LDGR && uinsn_reg(op, bits) == GPR_FP)
		lead->fp_copy = USCAN_FPR(uinsn_field(bits, 24));
	lead->computed = restores ? lead->computed & ~writes : lead->computed | writes;
	lead->restored = restores ? lead->restored | writes : lead->restored & ~writes;
	lead->read &= restores ? ~writes : ~0U;
	note_table(lead, pc, writes, bits);
	note_stage(lead, op, writes, bits);
}

/*
 * Code cannot be decoded backwards. But decoding that starts inside an
 * instruction soon falls into step, and has if it arrives exactly at @pc.
 * @lead is empty if the code cannot be read.
 */
static void read_lead_in(struct uscan *scan, unsigned long pc, unsigned int most,
			 struct uscan_lead_in *lead)
{
	unsigned int size = most, start, at;

	if (!uscan_load_window(scan, pc - size, size)) {
		size = pc % TEXT_PAGE;
		if (size >= most || !uscan_load_window(scan, pc - size, size))
			size = 0;
	}
	for (start = 0; start < UINSN_MAX_LENGTH; start += 2) {
		*lead = (struct uscan_lead_in){};
		for (at = start; at < size; at += uinsn_length(scan->window + at)) {
			scan->budget -= 2 * COST_INSN;
			if (at >= LEAD_IN_SETTLE || size < most)
				note_insn(lead, pc - size + at, uinsn_op(scan->window + at),
					  uinsn_bits(scan->window + at));
		}
		if (at == size)
			return;
	}
	*lead = (struct uscan_lead_in){};
}

void uscan_read_lead_in(struct uscan *scan, unsigned long pc, struct uscan_lead_in *lead)
{
	read_lead_in(scan, pc, LEAD_IN_SIZE, lead);
}

/* Enough for a table's address or an epilogue, at half the cost */
void uscan_read_short_lead_in(struct uscan *scan, unsigned long pc, struct uscan_lead_in *lead)
{
	read_lead_in(scan, pc, SHORT_LEAD_IN_SIZE, lead);
}

/*
 * If the indirect branch @bits is a switch whose table holds offsets, return its
 * first case, or else 0. A table of addresses may as well be one of functions.
 */
unsigned long uscan_first_case(struct uscan *scan, const struct uscan_lead_in *lead,
			       unsigned int gpr, u64 bits)
{
	unsigned int operands = GPR(uinsn_field(bits, 12)) | GPR(uinsn_field(bits, 16));
	bool is_switch;

	if (lead->entry_size == sizeof(s32))
		is_switch = gpr && lead->is_case & GPR(gpr);
	else	/* GCC's "b 0(%rN,%rM)" */
		is_switch = (bits >> 32 & 0xfff00fff) == 0x47f00000 && lead->is_case & operands &&
			    lead->is_label & operands;
	if (!is_switch || !uscan_load_window(scan, lead->label, lead->entry_size))
		return 0;
	return lead->label + ((s64)uinsn_bits(scan->window) >> (64 - 8 * lead->entry_size));
}

/* Does the lead-in of @pc seem to have an instruction of which @mask leaves @bits? */
bool uscan_has_before(struct uscan *scan, unsigned long pc, unsigned long most, u64 mask, u64 bits)
{
	unsigned int size = min(pc - scan->text->start, most);
	const u8 *at = scan->window, *end = at + size;

	if (!uscan_load_window(scan, pc - size, size))
		return false;
	for (; at < end && (at = memchr(at, bits >> 56, end - at)); at++) {
		scan->budget--;
		if ((uinsn_bits(at) & mask) == bits)
			return true;
	}
	return false;
}

/* Has the code before @pc computed %r14? Any number of spills may lie between. */
bool uscan_has_computed_r14(struct uscan *scan, unsigned long pc)
{
	struct uscan_lead_in lead;

	/* This is asked at most returns, so look quickly for a load or a sum first. */
	if (!uscan_has_before(scan, pc, LONG_LEAD_IN_SIZE, 0xfff0ULL << 48, 0xe3e0ULL << 48))
		return false;
	read_lead_in(scan, pc, LONG_LEAD_IN_SIZE, &lead);
	return lead.computed & GPR(GPR_RA);
}

/* "xc 0(8,%r15),0(%r15)" is how the first function of a thread ends the back chain. */
bool uscan_clears_chain(struct uscan *scan, unsigned long pc)
{
	return uscan_has_before(scan, pc, LEAD_IN_SIZE, -1ULL << 16, 0xd707f000f000ULL << 16);
}

/* Does the prologue at @start go on to "stg %rN,0(%r15)" before @pc, as with -mbackchain? */
bool uscan_stores_chain(struct uscan *scan, unsigned long start, unsigned long pc)
{
	unsigned long size = min(pc - start, CHAIN_STORE_REACH);

	return uscan_has_before(scan, start + size, size, 0xff0fffffffffULL << 16,
				0xe300f0000024ULL << 16);
}

/* Is @pc the branch in "larl %r1,...; lg %r1,0(%r1); br %r1; basr %r1,0"? */
bool uscan_is_plt_branch(struct uscan *scan, unsigned long pc)
{
	return uscan_load_window(scan, pc - 12, 16) && uinsn_bits(scan->window) >> 48 == 0xc010 &&
	       uinsn_bits(scan->window + 6) == 0xe3101000000407f1ULL &&
	       uinsn_bits(scan->window + 14) >> 48 == 0x0d10;
}

bool uscan_is_plt_entry(struct uscan *scan, unsigned long addr)
{
	return uscan_enter_text(scan, addr) && uscan_is_plt_branch(scan, addr + 12);
}

/* Is @bits the end of "stg %r14,8(%r15); brasl %r14,_mcount; lg %r14,8(%r15)" at @pc? */
bool uscan_is_after_mcount(struct uscan *scan, unsigned long pc, u64 bits)
{
	return bits >> 16 == RELOAD_AFTER_MCOUNT &&
	       uscan_load_window(scan, pc - 12, sizeof(u64)) &&
	       uinsn_bits(scan->window) == 0xe3e0f0080024c0e5ULL;
}

/* Is @pc the branch in "lgr %r1,%r0; br %r1", by which __fentry__ goes back? */
bool uscan_is_hook_branch(struct uscan *scan, unsigned long pc)
{
	return uscan_load_window(scan, pc - 4, 6) &&
	       uinsn_bits(scan->window) >> 16 == 0xb904001007f1ULL;
}

/* Is the PLT entry whose branch is at @pc the one that has just been called with %r0? */
bool uscan_is_hook_plt(struct uscan *scan, unsigned long pc)
{
	unsigned long r0;

	return uscan_register(scan, 0, &r0) && r0 - scan->text->start < scan->text->size &&
	       uscan_follows_hook_call(scan, r0) &&
	       r0 - 6 + 2 * uinsn_imm32(uinsn_bits(scan->window)) == pc - 12;
}

/* Does @addr follow "brasl %r0"? */
bool uscan_follows_hook_call(struct uscan *scan, unsigned long addr)
{
	return uscan_enter_text(scan, addr) && uscan_load_window(scan, addr - 6, 6) &&
	       uinsn_bits(scan->window) >> 48 == 0xc005;
}
