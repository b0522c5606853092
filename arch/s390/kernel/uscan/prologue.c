// SPDX-License-Identifier: GPL-2.0
/*
 * Find a function's frame from the instructions that set it up.
 *
 * The nearest prologue before an address is nearly always its function's. It is
 * not if the function has none, has it further on, or is split in two.
 */

#include <linux/minmax.h>
#include <linux/string.h>

#include "internal.h"

#define FIND_LIMIT		2048	/* units, which are enough for about 30 KB */
#define PAGE_LIMIT		2560	/* and for a page that holds nothing but stores */

#define STORE_LAST_BYTE		0x24	/* of stg and stmg */
#define LDGR_SECOND_BYTE	0xc1

/* "stmg %rN,%r15,D(%r15)", with %r14 among them, into the upper part of the save area */
static bool saves_linkage(u64 bits)
{
	unsigned int first = uinsn_field(bits, 8), end = uinsn_disp12(bits) + 8 * (16 - first);

	return (bits >> 16 & 0xff0ff000ffffULL) == 0xeb0ff0000024ULL && first <= GPR_RA &&
	       end >= SAVE_SLOT(GPR_RA) && end <= SAVE_AREA_SIZE;
}

/* "stg %r14,-D(%r15)": Go keeps the return address at the bottom of the new frame. */
static bool saves_below_stack(u64 bits)
{
	return uinsn_is_below_base(bits, 0xe3e0f0000024ULL);
}

/* "ldgr %fN,%r15": GCC's leaf functions save registers in those that a call would clobber. */
static bool saves_in_fpr(u64 bits)
{
	return (bits >> 32 & 0xffffff8f) == 0xb3c1000f;
}

/* "stg %r15,D(%r15)" does so where they use all of those. */
static bool saves_stack_pointer(u64 bits)
{
	return (bits >> 16 & 0xffffff00ffffULL) == 0xe3f0f0000024ULL &&
	       uinsn_disp12(bits) >= SAVE_SLOT(GPR_SP) && uinsn_disp12(bits) < SAVE_AREA_SIZE;
}

/* A store to the stack with a uprobe's breakpoint in place of its opcode and registers */
static bool is_probed_store(u64 bits)
{
	return (bits >> 16 & 0xfffff000ffffULL) == 0x0002f0000024ULL;
}

/* Before this instruction, the function has %r14 and %r15 as it got them. */
bool uscan_is_prologue(unsigned int op, u64 bits)
{
	return uinsn_kind(op) == UINSN_STMG ? saves_linkage(bits) : saves_below_stack(bits);
}

/* "stg" of a register below %r14, which most stores are */
static bool is_spill(u64 bits)
{
	return (bits >> 48) - 0xe300 < GPR_RA << 4;
}

static bool starts_frame(u64 bits)
{
	return saves_linkage(bits) || saves_below_stack(bits) || saves_in_fpr(bits) ||
	       saves_stack_pointer(bits) || uscan_is_v8_prologue(bits) || is_probed_store(bits);
}

/* The offset of the last prologue in the window that has @byte at @position, or -1 */
static int last_prologue(struct uscan *scan, u8 byte, unsigned int position, unsigned int size)
{
	const u8 *at = scan->window + position;
	const u8 *stop = scan->window + min(size + position, scan->window_size);
	int found = -1;

	while (at < stop && (at = memchr(at, byte, stop - at))) {
		int offset = at++ - position - scan->window;
		u64 bits = uinsn_bits(scan->window + offset);

		scan->budget -= 3;
		if (!is_spill(bits) && !(offset & 1) && starts_frame(bits))
			found = offset;
	}
	return found;
}

/* As uscan_find_prologue(), within one page. The code up to @pc is known to be readable. */
static unsigned long find_in_page(struct uscan *scan, unsigned long floor, unsigned long end,
				  unsigned long pc)
{
	int limit = scan->budget - PAGE_LIMIT;

	while (end > floor) {
		unsigned int size = min(end - floor, USCAN_WINDOW - 2UL * sizeof(u32));
		/* Read on into the previous window, for an instruction that lies in both. */
		unsigned int overlap = min(pc - end, sizeof(u64) - 2);
		int found;

		end -= size;
		/* Faults count too, and the page may be cheaper to read next time. */
		scan->unfinished |= scan->budget <= limit;
		if (scan->budget <= limit || !uscan_load_window(scan, end, size + overlap))
			return 0;
		/* Or what was read before could complete a pattern. */
		memset(scan->window + scan->window_size, 0, sizeof(u64));
		scan->budget -= size / 64;
		found = last_prologue(scan, STORE_LAST_BYTE, 5, size);
		found = max(found, last_prologue(scan, LDGR_SECOND_BYTE, 1, size));
		if (found >= 0)
			return end + found;
	}
	return USCAN_NO_PROLOGUE;
}

/*
 * Return the last prologue that starts at or above @floor and below @pc, or
 * USCAN_NO_PROLOGUE, or 0 if that cannot be told.
 *
 * A function can be too long to read in one sample. So a page that has no
 * prologue is noted in the cache, under an address that no rule can have.
 */
unsigned long uscan_find_prologue(struct uscan *scan, unsigned long pc, unsigned long floor)
{
	unsigned long found = USCAN_NO_PROLOGUE, end, start;
	struct uscan_rule none = { .trust = USCAN_NO_RULE };
	int limit = scan->budget - FIND_LIMIT;

	floor = max(floor, scan->text->start);
	for (end = pc; end > floor && found == USCAN_NO_PROLOGUE; end = start) {
		bool whole;

		start = max((end - 1) & -TEXT_PAGE, floor);
		/* An instruction at the page's end must have been readable to its last byte. */
		whole = end - start == TEXT_PAGE && pc - end >= sizeof(u64) - 2;
		scan->budget -= 2 * COST_INSN;
		if (scan->budget <= limit) {
			scan->unfinished = true;
			return 0;
		}
		if (whole && uscan_recall(scan, start + 1, &none))
			continue;
		found = find_in_page(scan, start, end, pc);
		if (whole && found == USCAN_NO_PROLOGUE)
			uscan_remember(scan, start + 1, &none);
	}
	return found;
}

/* Nothing but a frame pointer is set to the stack pointer itself. */
static bool has_frame_pointer(const struct uscan_path *path)
{
	return uscan_same_value(uscan_path_gpr(path, GPR_FP), uscan_path_gpr(path, GPR_SP));
}

/* The displacement of a prologue's stmg says which registers it stores. */
static const u8 *remove_probe(u8 *copy, const u8 *insn)
{
	long first = uinsn_disp20(uinsn_bits(insn)) / 8;

	if (!is_probed_store(uinsn_bits(insn)) || first < 6 || first > GPR_RA)
		return insn;
	memcpy(copy, insn, sizeof(u64));
	copy[0] = 0xeb;
	copy[1] = first << 4 | GPR_SP;
	return copy;
}

/* Run from path->pc until the frame is complete, the code branches away, or @pc is reached. */
static bool run_prologue(struct uscan *scan, struct uscan_path *path, unsigned long pc)
{
	unsigned long start = path->pc;

	while (path->pc != pc && path->pc - start < PROLOGUE_SIZE && !has_frame_pointer(path)) {
		const u8 *insn = uscan_fetch(scan, path->pc);
		struct uinsn_branch branch = {};
		u8 unprobed[sizeof(u64)];
		unsigned int op;

		if (!insn)
			return false;
		if (unlikely(!insn[0]))
			insn = remove_probe(unprobed, insn);
		op = uinsn_op(insn);
		if (uinsn_diverts(op))
			uinsn_branch(&branch, op, uinsn_bits(insn));
		/* A short way back is a loop that probes the new frame. */
		if (branch.flow != UINSN_NEXT && (branch.flow != UINSN_DIRECT || branch.always ||
						  -branch.distance > (long)(path->pc - start) ||
						  branch.distance > 0))
			break;
		/* A function this short has reached its epilogue. */
		if ((uinsn_kind(op) == UINSN_LMG || uinsn_kind(op) == UINSN_LGDR) &&
		    uinsn_writes_many(op, uinsn_bits(insn)) & LINKAGE_GPRS)
			break;
		scan->budget -= uscan_cost_of(op);
		uscan_path_execute(path, op, uinsn_bits(insn));
		path->pc += uinsn_length(insn);
	}
	return true;
}

/* Express @value, which is in terms of the registers at entry, by the frame's base. */
static struct uscan_value rebase(struct uscan_value value, unsigned int base, long offset)
{
	if (value.how != USCAN_LOST && value.base == GPR_SP) {
		value.base = base;
		value.offset -= offset;
	}
	return value;
}

/*
 * A leaf saves all of its registers in floating-point ones, or none. This is for
 * one that has not put %r11 in one since it saved %r15 at @start. The compiler
 * may have put any amount of code between the two, so a store of %r11 is a spill.
 */
static struct uscan_value fp_of_leaf(struct uscan *scan, unsigned long start)
{
	struct uscan_lead_in lead;

	uscan_read_lead_in(scan, start, &lead);
	return lead.fp_copy ? uscan_gpr_itself(lead.fp_copy) : (struct uscan_value){};
}

/* The frame of a leaf function at @entry, which need not save %r15 to lower it */
bool uscan_read_leaf(struct uscan *scan, unsigned long entry, unsigned long pc,
		     struct uscan_rule *rule)
{
	struct uscan_path path;
	struct uscan_value fp, sp;

	uscan_path_start(&path, entry);
	if (!run_prologue(scan, &path, pc))
		return false;
	sp = uscan_path_gpr(&path, GPR_SP);
	if (sp.how != USCAN_SUM || sp.base != GPR_SP || sp.offset >= 0)
		return false;
	fp = uscan_path_saved(&path, GPR_FP);
	if (fp.how == USCAN_LOST && uscan_is_unchanged(&path, GPR_FP))
		fp = uscan_gpr_itself(GPR_FP);
	*rule = (struct uscan_rule){
		.fp = rebase(fp, GPR_SP, sp.offset),
		.ra = uscan_gpr_itself(GPR_RA),
		.sp = rebase(uscan_gpr_itself(GPR_SP), has_frame_pointer(&path) ? GPR_FP : GPR_SP,
			     sp.offset),
	};
	return true;
}

/**
 * uscan_read_prologue() - find the frame that some code sets up
 * @scan:	the scanner
 * @start:	a prologue, or a function's entry
 * @pc:		the address that the rule is for
 * @rule:	the result
 *
 * Return: false if the code at @start does not plainly make a frame.
 */
bool uscan_read_prologue(struct uscan *scan, unsigned long start, unsigned long pc,
			 struct uscan_rule *rule)
{
	struct uscan_value frame, fp, ra, sp;
	unsigned long copy, now;
	struct uscan_path path;
	unsigned int base;
	const u8 *insn;

	insn = start > USCAN_NO_PROLOGUE ? uscan_fetch(scan, start) : NULL;
	if (!insn)
		return false;
	/* The pattern is longer than the instruction, and so may be longer than the window. */
	if (uinsn_bits(insn) >> 48 == 0xe3e0 && uscan_load_window(scan, start, sizeof(u64))) {
		if (uscan_is_v8_prologue(uinsn_bits(scan->window))) {
			*rule = uscan_v8_rule;
			return true;
		}
		if (uscan_is_go_preemption(scan, start))
			return false;
	}
	uscan_path_start(&path, start);
	if (!run_prologue(scan, &path, pc))
		return false;
	base = has_frame_pointer(&path) ? GPR_FP : GPR_SP;
	frame = uscan_path_gpr(&path, base);
	if (frame.how != USCAN_SUM || frame.base != GPR_SP || frame.offset > 0)
		return false;

	fp = uscan_path_saved(&path, GPR_FP);
	ra = uscan_path_saved(&path, GPR_RA);
	sp = uscan_path_saved(&path, GPR_SP);
	if (ra.how == USCAN_LOST && sp.how == USCAN_LOST)
		return false;
	/* Only stmg shows for sure that a register was left out. */
	if (sp.how == USCAN_LOAD && ra.how == USCAN_LOAD && fp.how == USCAN_LOST)
		fp = uscan_gpr_itself(GPR_FP);
	if (sp.how == USCAN_SUM && fp.how != USCAN_SUM)
		fp = fp_of_leaf(scan, start);
	rule->fp = rebase(fp, base, frame.offset);
	rule->ra = ra.how == USCAN_LOST ? uscan_gpr_itself(GPR_RA) : rebase(ra, base, frame.offset);
	rule->sp = rebase(sp.how == USCAN_LOAD ? sp : uscan_gpr_itself(GPR_SP), base, frame.offset);
	rule->trust = USCAN_LIKELY;
	rule->exit = USCAN_RETURNS;

	/* Nothing on the stack can confirm a leaf's frame, but its copy of %r15 can. */
	if (sp.how == USCAN_SUM)
		return uscan_register(scan, sp.base, &copy) && uscan_register(scan, base, &now) &&
		       copy == now - frame.offset;
	return true;
}
