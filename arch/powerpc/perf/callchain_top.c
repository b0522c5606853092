// SPDX-License-Identifier: GPL-2.0
/*
 * Find the return address of an interrupted 64-bit kernel function
 *
 * The function may or may not have a frame, and LR may be live or stale. On any
 * path from the interrupted instruction, the first one that depends on either
 * gives it away. Kernel code is regular enough that no register need be followed,
 * so this costs a fraction of what the walker of user stacks would. If no such
 * instruction is near, the function's bounds and its prologue decide.
 */

#include <linux/kallsyms.h>
#include <linux/kprobes.h>
#include <linux/minmax.h>
#include <linux/mm.h>
#include <linux/percpu.h>
#include <linux/rcupdate.h>
#include <linux/thread_info.h>
#include <linux/types.h>
#include <linux/uaccess.h>
#include <asm/page.h>

#include "../kernel/ustack/insn.h"
#include "callchain_top.h"

#define MAX_INSNS	512
#define MAX_PATHS	64
#define MAX_PROLOGUE	512
#define MAX_EPILOGUE	256
#define MAX_STUB	32
/* _savegpr0_14 stores 18 registers and the return address, and returns. */
#define MAX_SAVE_ROUTINE	(20 * INSN_SIZE)

#define NR_ANSWERS	256
#define ANSWER_BITS	3

#define OP_TWI		3

enum answer { OPEN, NO, YES };

/**
 * struct search - what is known of the interrupted function
 * @has_frame:	r1 is its own
 * @lr_is_live:	LR is its return address
 * @frame_size:	the size of the frame at r1
 * @insns:	how many more instructions may be read
 * @nr_paths:	the length of @paths
 * @paths:	the targets of the branches that have been met
 */
struct search {
	enum answer has_frame, lr_is_live;
	unsigned long frame_size;
	unsigned int insns, nr_paths;
	unsigned long paths[MAX_PATHS];
};

/* A kprobe puts a trap, or a branch to its detour, in the place of an instruction. */
static u32 without_kprobe(unsigned long addr, u32 insn)
{
	struct kprobe *probe;

	rcu_read_lock();
	probe = get_kprobe((void *)addr);
	if (probe && !kprobe_ftrace(probe) && !kprobe_gone(probe))
		insn = probe->opcode;
	rcu_read_unlock();
	return insn;
}

static bool read_insn(unsigned long addr, u32 *insn)
{
	__get_kernel_nofault(insn, addr, u32, fault);
	if (ends_block(*insn))
		*insn = without_kprobe(addr, *insn);
	return true;
fault:
	return false;
}

/**
 * callchain_is_return_address() - could a function return to this address?
 * @addr:	any value
 *
 * kernel_text_address() does not know the code of a classic BPF filter.
 *
 * Context: Any.
 * Return: true if it is text, or follows the call that the JIT emits for a helper.
 */
bool callchain_is_return_address(unsigned long addr)
{
	u32 *code = (u32 *)addr, insn;

	if (kernel_text_address(addr))
		return true;
	return !(addr % INSN_SIZE) && is_vmalloc_or_module_addr(code - 2) &&
	       !get_kernel_nofault(insn, code - 2) && insn == PPC_RAW_MTCTR(_R12) &&
	       !get_kernel_nofault(insn, code - 1) && insn == PPC_RAW_BCTRL();
}

static void add_path(struct search *s, unsigned long addr)
{
	for (unsigned int i = 0; i < s->nr_paths; i++) {
		if (s->paths[i] == addr)
			return;
	}
	if (s->nr_paths < MAX_PATHS && is_kernel_addr(addr))
		s->paths[s->nr_paths++] = addr;
}

/* Later evidence is about the state that the earlier has led to. */
static void note(struct search *s, enum answer has_frame, enum answer lr_is_live)
{
	s->has_frame = s->has_frame ?: has_frame;
	s->lr_is_live = s->lr_is_live ?: lr_is_live;
}

static bool stores_to_stack(u32 insn, long offset)
{
	return is_std(insn) && get_ra(insn) == _R1 && ds_field(insn) == offset;
}

/* Unlike alloca(), a prologue pushes r1 itself. */
static bool makes_frame(u32 insn)
{
	return (is_push(insn) && get_rs(insn) == _R1) || stores_to_stack(insn, LR_SAVE);
}

static bool resizes_frame(u32 insn)
{
	return is_push(insn) || (get_op(insn) == OP_ADDI && get_rt(insn) == _R1);
}

/* A function can do this with or without a frame. "mr r1,r1" only lowers the thread's priority. */
static bool may_switch_stacks(u32 insn)
{
	return (is_ld(insn) && get_rt(insn) == _R1) ||
	       (is_mr(insn) && get_ra(insn) == _R1 && get_rs(insn) != _R1);
}

/* What follows a BUG() may be another function. */
static bool is_bug(u32 insn)
{
	return always_traps(insn) || (get_op(insn) == OP_TWI && get_rt(insn) == TO_ALWAYS);
}

/* ftrace's call comes before the prologue, and preserves LR. */
static bool calls_before_prologue(unsigned long addr)
{
	u32 before;

	return read_insn(addr - INSN_SIZE, &before) &&
	       (before == PPC_RAW_MFLR(_R0) || stores_to_stack(before, LR_SAVE));
}

/*
 * A prologue that is built for size calls _savegpr0_N, with its own return address in r0.
 * If @call is such a call, return that routine's size and set @start. Otherwise return 0.
 */
static unsigned long find_save_routine(unsigned long call, unsigned long *start)
{
	u32 insn;

	if (!read_insn(call, &insn) || !is_call(insn) || !is_direct_branch(insn))
		return 0;
	*start = direct_target(insn, call);
	for (unsigned long at = 0; at < MAX_SAVE_ROUTINE; at += INSN_SIZE) {
		if (!read_insn(*start + at, &insn) || !is_std(insn) || get_ra(insn) != _R1)
			break;
		if (ds_field(insn) == LR_SAVE)
			return at + 2 * INSN_SIZE;
	}
	return 0;
}

/* These two return false where the path ends. */
static bool follow_branch(struct search *s, unsigned long addr, u32 insn)
{
	unsigned long next = addr + INSN_SIZE, routine;
	u32 word;

	if (branch_is_call(insn)) {
		if (calls_before_prologue(addr) || find_save_routine(addr, &routine))
			note(s, NO, YES);
		else
			note(s, YES, NO);
	} else if (is_xl(insn, XL_BCLR)) {
		note(s, NO, YES);
	} else if (insn & INSN_LK) {
		return false;
	} else if (is_direct_branch(insn)) {
		add_path(s, direct_target(insn, addr));
	} else if (read_insn(next, &word) && is_table_entry(word)) {
		add_path(s, next + (s32)word);
	} else if (s->has_frame) {
		/* The frame is gone by now, so this is a tail call. */
		note(s, YES, YES);
	}
	return branch_is_conditional(insn);
}

static bool follow(struct search *s, unsigned long addr, u32 insn)
{
	if (is_branch(insn))
		return follow_branch(s, addr, insn);

	/* GCC may spill a value to LR, so an mflr shows nothing. Only r0 restores LR. */
	if (is_mtlr(insn) && get_rs(insn) != _R0)
		return false;

	if (makes_frame(insn))
		note(s, NO, YES);
	else if (stores_to_stack(insn, s->frame_size + LR_SAVE))
		note(s, YES, YES);
	else if (resizes_frame(insn))
		note(s, YES, OPEN);
	else if (is_mtlr(insn))
		note(s, OPEN, NO);
	return !may_switch_stacks(insn) && !is_bug(insn);
}

static bool is_settled(const struct search *s)
{
	return s->has_frame && s->lr_is_live;
}

static void follow_path(struct search *s, unsigned long addr)
{
	u32 insn;

	/* An optimised kprobe's detour makes a frame that is not the function's. */
	if (is_kprobe_optinsn_slot(addr))
		return;
	while (s->insns && !is_settled(s) && read_insn(addr, &insn)) {
		s->insns--;
		if (!follow(s, addr, insn))
			break;
		addr += get_op(insn) == OP_PREFIX ? 2 * INSN_SIZE : INSN_SIZE;
	}
}

static enum top_return search(unsigned long ip, unsigned long frame_size)
{
	struct search s __uninitialized;

	s.has_frame = OPEN;
	s.lr_is_live = OPEN;
	s.frame_size = frame_size;
	s.insns = MAX_INSNS;
	s.nr_paths = 0;
	add_path(&s, ip);

	pagefault_disable();
	for (unsigned int i = 0; i < s.nr_paths && !is_settled(&s); i++)
		follow_path(&s, s.paths[i]);
	pagefault_enable();

	if (!is_settled(&s))
		return TOP_UNKNOWN;
	if (s.has_frame == YES)
		return s.lr_is_live == YES ? TOP_UNSAVED : TOP_SAVED;
	return s.lr_is_live == YES ? TOP_NO_FRAME : TOP_POPPED;
}

/*
 * Every event of a tick asks about the same address. Patching the kernel's own text
 * does not move a return address, so no answer goes stale. Each is one word, which
 * an NMI cannot tear: the address, shifted up past the answer.
 */
static DEFINE_PER_CPU(unsigned long, answers[NR_ANSWERS]);

static enum top_return look_ahead(unsigned long ip, unsigned long frame_size)
{
	unsigned long *slot = raw_cpu_ptr(&answers[ip / INSN_SIZE % NR_ANSWERS]);
	unsigned long word = READ_ONCE(*slot), tag = ip << ANSWER_BITS;

	if (!is_kernel_text(ip))
		return search(ip, frame_size);
	if ((word ^ tag) >> ANSWER_BITS) {
		word = tag | search(ip, frame_size);
		WRITE_ONCE(*slot, word);
	}
	return word ^ tag;
}

/* Does the straight code before @ip, back to @start, pop a frame? */
static bool has_popped(unsigned long start, unsigned long ip)
{
	unsigned long addr = ip - INSN_SIZE;
	u32 insn;

	for (; addr >= start && read_insn(addr, &insn) && !ends_block(insn); addr -= INSN_SIZE) {
		if (resizes_frame(insn))
			return !is_push(insn);
	}
	return false;
}

static bool pushes_frame(unsigned long addr, unsigned long end, long size)
{
	u32 insn;

	for (; addr < end && read_insn(addr, &insn); addr += INSN_SIZE) {
		if (is_push(insn) && is_stdu(insn) && ds_field(insn) == -size)
			return true;
	}
	return false;
}

/* A module's stubs have no symbols of their own, and jump through r12. */
static bool is_in_stub(unsigned long ip)
{
	u32 insn;

	for (unsigned long addr = ip; addr < ip + MAX_STUB; addr += INSN_SIZE) {
		if (!read_insn(addr, &insn) || is_mtlr(insn))
			break;
		if (is_branch(insn))
			return ends_block(insn) && read_insn(addr - INSN_SIZE, &insn) &&
			       insn == PPC_RAW_MTCTR(_R12);
	}
	return false;
}

static enum top_return look_back(unsigned long ip, unsigned long lr, unsigned long frame_size)
{
	unsigned long size, offset, start;
	bool lr_is_stale;
	u32 insn;

	if (is_in_stub(ip))
		return TOP_UNKNOWN;
	if (!kallsyms_lookup_size_offset(ip, &size, &offset))
		return TOP_LOST;
	start = ip - offset;
	/* A call leaves LR within the function that made it, and a spill leaves data there. */
	lr_is_stale = (lr > start && lr <= start + size) || !callchain_is_return_address(lr);

	if (has_popped(max(start, ip - MAX_EPILOGUE), ip))
		return lr_is_stale ? TOP_POPPED : TOP_NO_FRAME;
	if (lr_is_stale)
		return TOP_SAVED;
	if (!pushes_frame(start, min(ip, start + MAX_PROLOGUE), frame_size))
		return TOP_UNKNOWN;
	/* An address that follows no call may be a return probe's trampoline, or spilled data. */
	return read_insn(lr - INSN_SIZE, &insn) && is_call(insn) ? TOP_UNSAVED : TOP_LOST;
}

/* The code shows a return address in LR, but the prologue may have used LR for something else. */
static enum top_return check_lr(enum top_return top, unsigned long ip, unsigned long *lr,
				unsigned long r0)
{
	enum top_return saved = top == TOP_NO_FRAME ? TOP_POPPED : TOP_SAVED;
	unsigned long start, size;

	/* It has spilled data to LR, and saves the return address by way of r0. */
	if (!callchain_is_return_address(*lr)) {
		*lr = r0;
		return callchain_is_return_address(r0) ? top : saved;
	}

	size = find_save_routine(*lr - INSN_SIZE, &start);
	if (!size)
		return top;
	if (ip - start >= size)
		return saved;
	*lr = r0;
	return TOP_SAVING;
}

/**
 * callchain_find_top_return() - find where a kernel function has its return address
 * @ip:		the next instruction that it will execute
 * @lr:		its link register; gets @r0 if only that holds the return address
 * @r0:		that register
 * @frame_size:	the distance from r1 to the back chain that is stored there
 *
 * Context: Any.
 * Return: the place.
 */
enum top_return callchain_find_top_return(unsigned long ip, unsigned long *lr, unsigned long r0,
					  unsigned long frame_size)
{
	enum top_return top;

	/* A kprobe steps a copy of one instruction here, away from its function. */
	if (is_kprobe_insn_slot(ip))
		return TOP_LOST;

	pagefault_disable();
	top = look_ahead(ip, frame_size);
	/* Entry code has no caller, and code that has moved to an IRQ stack has two frames. */
	if (frame_size >= THREAD_SIZE && top != TOP_NO_FRAME && top != TOP_POPPED)
		top = TOP_LOST;
	if (top == TOP_UNKNOWN)
		top = look_back(ip, *lr, frame_size);
	if (top == TOP_NO_FRAME || top == TOP_UNSAVED)
		top = check_lr(top, ip, lr, r0);
	pagefault_enable();
	return top;
}

/**
 * callchain_leaves_stale_word() - look at a function that has called another on an IRQ stack
 * @ret:	the return address of that call
 *
 * The callee has saved @ret on that stack. If the function has a frame on its own
 * stack, the save word there is left over from an earlier call.
 *
 * Context: Any.
 * Return: true if it has such a frame.
 */
bool callchain_leaves_stale_word(unsigned long ret)
{
	unsigned long back = ret + INSN_SIZE;
	u32 insn;

	return !get_kernel_nofault(insn, (u32 *)ret) && insn == PPC_RAW_LD(_R1, _R1, 0) &&
	       look_ahead(back, 0) == TOP_SAVED;
}
