/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The walker of 64-bit user stacks. Documentation/arch/powerpc/user-stacks.rst
 * describes it. Only task.c and share.c know of the kernel, so that the rest
 * can be tested in user space.
 */
#ifndef _POWERPC_USTACK_INTERNAL_H
#define _POWERPC_USTACK_INTERNAL_H

#include <linux/bits.h>
#include <linux/sizes.h>
#include <linux/types.h>
#include <linux/user_peek.h>

#include "insn.h"

#define HEADER_SIZE	(LR_SAVE + 8)
#define STACK_ALIGN	16

#define REG_LR		32
#define REG_CTR		33
#define USTACK_NR_REGS	34
#define ALL_REGS	(BIT_ULL(USTACK_NR_REGS) - 1)

/* The work of one walk, in instructions that are only looked at */
#define WALK_BUDGET	16384
#define EXECUTE_COST	4
#define FAULT_COST	64

#define WINDOW_INSNS	32
#define LINE_WORDS	8
#define MAX_STORES	16
#define MAX_STACKS	8

enum frame_kind {
	FRAME_INTERRUPTED,	/* at any instruction */
	FRAME_RETURNED,		/* at a return address, with its registers restored */
	FRAME_CALLING,		/* at a return address, found by a frame's layout */
	FRAME_V8,		/* the same, with only r31 to say where its frame is */
};

/**
 * struct ustack_frame - a function's activation
 * @ip:		the next instruction that it will execute
 * @reg:	its registers
 * @known:	a bit for each of @reg that means anything
 * @unread:	a bit for each of @reg that is the address of the value. Most
 *		loads are thereby never made, and none that could reach a device.
 * @kind:	how it was found
 */
struct ustack_frame {
	unsigned long ip;
	unsigned long reg[USTACK_NR_REGS];
	u64 known;
	u64 unread;
	enum frame_kind kind;
};

struct ustack_range {
	unsigned long start, end;
};

/**
 * struct ustack - the state of a walk
 * @frame:	the function that has been reached
 * @depth:	how many functions lie between it and the last interrupted one
 * @left_vdso:	its callee is in the vDSO
 * @saved_r31:	where its callees may have saved its r31, or 0
 * @budget:	how much more code may be read
 * @may_fault:	pages may be faulted in
 * @absent:	an address that the last step needed and that is paged out, or 0
 * @vdso:	the vDSO's mapping
 * @probe:	a uprobe's address, and the instruction that it replaced
 * @window:	a copy of some code
 * @line:	a copy of some of the stack
 * @text:	the executable mapping that was last looked up
 * @stores:	what the code that was read ahead would have written to the stack
 * @stacks:	the parts of the address space that the walk has been through
 */
struct ustack {
	struct ustack_frame frame;
	unsigned int depth;
	bool left_vdso;
	unsigned long saved_r31;
	int budget;
	bool may_fault;
	unsigned long absent;
	struct ustack_range vdso;
	struct {
		unsigned long addr;
		u32 insn;
	} probe;
	struct {
		unsigned long addr;
		u32 insns[WINDOW_INSNS];
	} window;
	struct {
		unsigned long addr;
		unsigned long words[LINE_WORDS];
	} line;
	struct user_text text;
	struct {
		unsigned int nr;
		struct {
			unsigned long addr, value;
		} at[MAX_STORES];
	} stores;
	struct {
		unsigned int nr;
		struct ustack_range at[MAX_STACKS];
	} stacks;
};

static inline unsigned long frame_sp(const struct ustack_frame *frame)
{
	return frame->reg[_R1];
}

static inline void set_reg(struct ustack_frame *frame, unsigned int reg, unsigned long value)
{
	frame->reg[reg] = value;
	frame->known |= BIT_ULL(reg);
	frame->unread &= ~BIT_ULL(reg);
}

static inline bool in_vdso(const struct ustack *walk, unsigned long ip)
{
	return ip >= walk->vdso.start && ip < walk->vdso.end;
}

/* memory.c */
enum call_site {
	SITE_NONE,		/* no function returns here */
	SITE_GENERATED,		/* follows no call, but a JIT may set LR by hand */
	SITE_UNREADABLE,	/* code that is not in memory */
	SITE_CALL,
};

bool ustack_fill_window(struct ustack *walk, unsigned long addr);
bool ustack_word(struct ustack *walk, unsigned long addr, unsigned long *value);
bool ustack_reg(struct ustack *walk, struct ustack_frame *frame, unsigned int reg,
		unsigned long *value);
bool ustack_is_text(struct ustack *walk, unsigned long addr);
bool ustack_is_generated(struct ustack *walk, unsigned long addr);
bool ustack_is_compiled(struct ustack *walk, unsigned long addr);
enum call_site ustack_call_site(struct ustack *walk, unsigned long ret);
unsigned long ustack_call_target(struct ustack *walk, unsigned long ret);

static inline bool ustack_insn(struct ustack *walk, unsigned long addr, u32 *insn)
{
	if (addr - walk->window.addr >= sizeof(walk->window.insns) &&
	    !ustack_fill_window(walk, addr))
		return false;
	*insn = walk->window.insns[addr / INSN_SIZE % WINDOW_INSNS];
	return true;
}

/* execute.c */
enum sp_state {
	SP_FOLLOWED,		/* moved by known amounts, or taken from the frame pointer */
	SP_REPLACED,		/* taken from elsewhere, so it may be another stack's */
	SP_ADRIFT,		/* moved by an unknown amount */
};

/**
 * struct ustack_path - a way through the code that is being read ahead
 * @now:	the registers, as the code would leave them
 * @written:	a bit for each register that may differ from the starting frame's
 * @sp:		how far r1 can be trusted
 * @to_return:	go on past calls, and follow pointers
 */
struct ustack_path {
	struct ustack_frame now;
	u64 written;
	enum sp_state sp;
	bool to_return;
};

static inline void path_forget(struct ustack_path *path, u64 regs)
{
	path->now.known &= ~regs;
	path->written |= regs;
}

static inline void path_set(struct ustack_path *path, unsigned int reg, unsigned long value)
{
	set_reg(&path->now, reg, value);
	path->written |= BIT_ULL(reg);
}

bool ustack_execute(struct ustack *walk, struct ustack_path *path, u32 insn);

/* The functions that find a caller change a frame only if they return STEP_DONE. */
enum step {
	STEP_UNKNOWN,
	STEP_DONE,
	STEP_ROOT,		/* there is no caller */
	STEP_READ_ON,		/* the frame has no known layout; follow the code to its return */
};

/* frame.c */
bool ustack_return_to(struct ustack *walk, struct ustack_frame *frame, unsigned long ret,
		      unsigned long sp, enum frame_kind kind);
enum step ustack_leave_frame(struct ustack *walk, struct ustack_frame *frame);

/* ahead.c */
enum ahead {
	AHEAD_NOTHING,
	AHEAD_HINT,		/* needs a second witness */
	AHEAD_TAIL_CALL,	/* stands unless it is contradicted */
	AHEAD_CALLER,
	AHEAD_ROOT,
};

bool ustack_call_needs_no_frame(struct ustack *walk, unsigned long call);
enum ahead ustack_read_ahead(struct ustack *walk, bool to_return, struct ustack_frame *caller);

/* behind.c */
enum behind {
	BEHIND_NOTHING,
	BEHIND_HINT,		/* needs a second witness */
	BEHIND_CALLER,
};

enum behind ustack_read_behind(struct ustack *walk, struct ustack_frame *caller);
bool ustack_switched_stacks(struct ustack *walk, unsigned long ip);

/* go.c, throw.c, v8.c */
enum step ustack_leave_go(struct ustack *walk, struct ustack_frame *frame, unsigned long ret);
bool ustack_leave_go_clock(struct ustack *walk, struct ustack_frame *frame);
bool ustack_is_cgo_call(struct ustack *walk, unsigned long ip);
bool ustack_is_preemption(struct ustack *walk, unsigned long ip);
bool ustack_is_goexit(struct ustack *walk, unsigned long ret);
enum step ustack_leave_thrower(struct ustack *walk, struct ustack_frame *frame);
enum step ustack_leave_v8(struct ustack *walk, struct ustack_frame *frame, unsigned long top);
bool ustack_leave_regexp(struct ustack *walk, struct ustack_frame *frame);
bool ustack_in_v8(struct ustack *walk, struct ustack_frame *frame);

/* walk.c */
void ustack_start(struct ustack *walk, int budget);
bool ustack_resume(struct ustack *walk);
bool ustack_step(struct ustack *walk);
bool ustack_follow_usual(struct ustack *walk, bool (*consume)(void *cookie, unsigned long ip),
			 void *cookie);

/* task.c */
struct pt_regs;

bool ustack_copy(struct ustack *walk, void *to, unsigned long addr, size_t size);
int ustack_walk_task(bool (*consume)(void *cookie, unsigned long ip), void *cookie,
		     const struct pt_regs *regs, bool may_fault, int budget);
unsigned long ustack_real_return(unsigned long ret, unsigned long sp);

#endif /* _POWERPC_USTACK_INTERNAL_H */
