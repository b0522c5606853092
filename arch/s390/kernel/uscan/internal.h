/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the parts of the scanner share. Each builds on those above it.
 */
#ifndef _S390_USCAN_INTERNAL_H
#define _S390_USCAN_INTERNAL_H

#include <linux/bits.h>
#include <linux/compiler.h>
#include <linux/nospec.h>

#include "../call_site.h"
#include "insn.h"
#include "uscan.h"

#define GPR(n)			((unsigned int)BIT(n))
#define GPR_FP			11
#define GPR_RA			14
#define GPR_SP			15

/* A function provides this much for its callees, at the bottom of its frame. */
#define SAVE_AREA_SIZE		160
#define SAVE_SLOT(gpr)		(8 * (gpr))

/* %r6 is left out, since it may hold an argument. */
#define SAVED_BY_PROLOGUE	(GPR(GPR_SP) - GPR(7))

/* How far apart two addresses in one function can be */
#define FUNCTION_SPAN		0x100000

#define PROLOGUE_SIZE	256

#define COST_INSN		4	/* one that needs more than a table look-up */
#define COST_READ		8
#define COST_MAPPING		16

static inline bool uscan_is_near(unsigned long a, unsigned long b)
{
	return a - b + FUNCTION_SPAN < 2 * FUNCTION_SPAN;
}

/* text.c: reading code */

#define TEXT_PAGE		4096UL

void uscan_find_text(struct user_text *text, unsigned long addr);
bool uscan_change_text(struct uscan *scan, unsigned long addr);
bool uscan_load_window(struct uscan *scan, unsigned long addr, unsigned int size);
const u8 *uscan_refill(struct uscan *scan, unsigned long pc);
void uscan_decode_branch(struct uscan *scan, struct uinsn_branch *branch, unsigned long pc,
			 unsigned int op, u64 bits);
enum uscan_trust uscan_call_before(struct uscan *scan, unsigned long addr, struct call_site *call);

/* Make the mapping of @addr the one that code is read from. Fails if it holds no code. */
static __always_inline bool uscan_enter_text(struct uscan *scan, unsigned long addr)
{
	return likely(addr - scan->text->start < scan->text->size) || uscan_change_text(scan, addr);
}

/* The whole instruction at @pc, valid until the next read, or NULL */
static __always_inline const u8 *uscan_fetch(struct uscan *scan, unsigned long pc)
{
	unsigned long offset = pc - scan->window_start;

	if (likely(offset < scan->window_size && offset + UINSN_MAX_LENGTH <= scan->window_size))
		return scan->window + array_index_nospec(offset, USCAN_WINDOW);
	return uscan_refill(scan, pc);
}

/* cache.c */

bool uscan_recall(struct uscan *scan, unsigned long addr, struct uscan_rule *rule);
void uscan_remember(struct uscan *scan, unsigned long addr, const struct uscan_rule *rule);

/* jump.c: the code before an indirect branch */

/* How far some code is in making or moving a frame with a back chain */
enum uscan_stage {
	USCAN_SETTLED,
	USCAN_ENTERING,		/* %r14 is stored in the caller's frame, and %r15 has not moved */
	USCAN_MOVED,		/* %r15 has moved, and has no back chain yet */
	USCAN_POPPED,
};

/**
 * struct uscan_lead_in - what some straight-line code has done to the registers
 * @label:	the address that its last larl loaded
 * @stage:	of the frame
 * @fp_copy:	the USCAN_FPR() into which it has copied %r11, or 0
 * @entry_size:	of the table that lies there
 * @is_label:	registers that hold @label
 * @is_case:	registers that hold an entry of the table, or that plus @label
 * @restored:	registers loaded from a save area or a floating-point register
 * @computed:	registers changed in any other way
 * @read:	registers used as an address
 */
struct uscan_lead_in {
	unsigned long label;
	enum uscan_stage stage;
	u8 fp_copy;
	u8 entry_size;
	u16 is_label, is_case;
	u16 restored, computed, read;
};

void uscan_read_lead_in(struct uscan *scan, unsigned long pc, struct uscan_lead_in *lead);
void uscan_read_short_lead_in(struct uscan *scan, unsigned long pc, struct uscan_lead_in *lead);
unsigned long uscan_first_case(struct uscan *scan, const struct uscan_lead_in *lead,
			       unsigned int gpr, u64 bits);
bool uscan_has_before(struct uscan *scan, unsigned long pc, unsigned long most, u64 mask, u64 bits);
bool uscan_has_computed_r14(struct uscan *scan, unsigned long pc);
bool uscan_clears_chain(struct uscan *scan, unsigned long pc);
bool uscan_stores_chain(struct uscan *scan, unsigned long start, unsigned long pc);
bool uscan_is_plt_branch(struct uscan *scan, unsigned long pc);
bool uscan_is_plt_entry(struct uscan *scan, unsigned long addr);
bool uscan_is_after_mcount(struct uscan *scan, unsigned long pc, u64 bits);
bool uscan_is_hook_branch(struct uscan *scan, unsigned long pc);
bool uscan_is_hook_plt(struct uscan *scan, unsigned long pc);
bool uscan_follows_hook_call(struct uscan *scan, unsigned long addr);

/* path.c: what instructions do to the registers */

/* The scratch registers hold copies of %r15 while a large frame is set up. */
#define LINKAGE_GPRS		(GPR(GPR_FP) | GPR(GPR_RA) | GPR(GPR_SP))
#define TRACKED_GPRS		(GPR(0) | GPR(1) | LINKAGE_GPRS)
#define NR_TRACKED		5

/**
 * struct uscan_path - one way through the code, and what it has done so far
 * @pc:		the next instruction
 * @now:	each tracked register, unless it is @dirty
 * @saved:	where the path first stored each
 * @dirty:	registers that have changed in a way that @now does not describe
 * @spoilt:	registers that had changed before they were @saved
 * @called:	a call has destroyed the floating-point registers
 * @moved:	%r15 has been set, if only to put it back
 */
struct uscan_path {
	unsigned long pc;
	struct uscan_value now[NR_TRACKED];
	struct uscan_value saved[NR_TRACKED];
	u16 dirty;
	u16 spoilt;
	bool called;
	bool moved;
};

static inline struct uscan_value uscan_gpr_itself(unsigned int gpr)
{
	return (struct uscan_value){ .how = USCAN_SUM, .base = gpr };
}

static __always_inline bool uscan_same_value(struct uscan_value a, struct uscan_value b)
{
	return a.how == b.how && a.base == b.base && a.offset == b.offset;
}

/* The index of a tracked register in a path's arrays */
static __always_inline unsigned int uscan_slot(unsigned int gpr)
{
	return gpr < GPR_FP ? gpr & 1 : gpr == GPR_FP ? 2 : 3 + (gpr & 1);
}

static __always_inline struct uscan_value uscan_path_gpr(const struct uscan_path *path,
							 unsigned int gpr)
{
	if (path->dirty & GPR(gpr))
		return (struct uscan_value){ .how = USCAN_LOST };
	return TRACKED_GPRS & GPR(gpr) ? path->now[uscan_slot(gpr)] : uscan_gpr_itself(gpr);
}

static inline bool uscan_is_unchanged(const struct uscan_path *path, unsigned int gpr)
{
	return uscan_same_value(uscan_path_gpr(path, gpr), uscan_gpr_itself(gpr));
}

/*
 * Does this lmg or stmg of %r15 use the function's own frame? Profiling hooks and
 * V8's entry from C do that, and then pop the frame by an addition.
 */
static inline bool uscan_is_within_frame(u64 bits)
{
	return uinsn_field(bits, 16) == GPR_SP &&
	       (uinsn_field(bits, 12) != GPR_SP || !uinsn_disp20(bits));
}

static inline int uscan_cost_of(unsigned int op)
{
	if (uinsn_kind(op) == UINSN_LMG || uinsn_kind(op) == UINSN_STMG)
		return 5 * COST_INSN;
	if (uinsn_kind(op) == UINSN_LG)
		return 3 * COST_INSN;
	return uinsn_kind(op) == UINSN_PLAIN ? COST_INSN + 1 : 2 * COST_INSN;
}

void uscan_path_start(struct uscan_path *path, unsigned long pc);
struct uscan_value uscan_path_saved(const struct uscan_path *path, unsigned int gpr);
void uscan_path_execute(struct uscan_path *path, unsigned int op, u64 bits);
void uscan_path_call(struct uscan_path *path);
void uscan_path_apply(struct uscan_path *path, const struct uscan_rule *rule);
bool uscan_path_leave(const struct uscan_path *path, struct uscan_rule *rule);

/* linked.c: the conventions of runtimes */

extern const struct uscan_rule uscan_v8_rule;

bool uscan_is_v8_prologue(u64 bits);
bool uscan_is_v8_link(struct uscan *scan, unsigned long pc, u64 bits);
bool uscan_is_v8_unlink(struct uscan *scan, unsigned long pc, u64 bits);
bool uscan_has_left_v8(const struct uscan_path *path);
bool uscan_follow_regexp(struct uscan *scan, struct uscan_frame *frame, struct uscan_frame *caller);
bool uscan_is_generated(struct uscan *scan, unsigned long addr);
enum uscan_link uscan_link_of(const struct uscan_rule *rule);
bool uscan_is_hotspot(struct uscan *scan, struct uscan_frame *frame);
bool uscan_link_hotspot(struct uscan *scan, const struct uscan_frame *frame, unsigned long sp,
			struct uscan_frame *caller);
bool uscan_follow_hotspot(struct uscan *scan, const struct uscan_frame *frame,
			  struct uscan_frame *caller);

/* go.c */

/* Go keeps the return address in its frame, and pops that by an addition. */
static inline bool uscan_is_like_go(const struct uscan_rule *rule)
{
	return rule->ra.how == USCAN_LOAD && rule->sp.how == USCAN_SUM && rule->sp.base == GPR_SP;
}

bool uscan_is_go_root(struct uscan *scan, unsigned long addr);
bool uscan_is_go_preemption(struct uscan *scan, unsigned long prologue);
bool uscan_is_go_resumption(struct uscan *scan, unsigned long pc, unsigned int gpr);
bool uscan_follows_morestack(struct uscan *scan, unsigned long addr);
bool uscan_has_switched_goroutine(struct uscan *scan, unsigned long pc);
bool uscan_follow_go_switch(struct uscan *scan, const struct uscan_frame *frame,
			    struct uscan_frame *caller);

/* prologue.c: the first witness, which looks back */

#define USCAN_NO_PROLOGUE	1

bool uscan_is_prologue(unsigned int op, u64 bits);
unsigned long uscan_find_prologue(struct uscan *scan, unsigned long pc, unsigned long floor);
bool uscan_read_prologue(struct uscan *scan, unsigned long start, unsigned long pc,
			 struct uscan_rule *rule);
bool uscan_read_leaf(struct uscan *scan, unsigned long entry, unsigned long pc,
		     struct uscan_rule *rule);

/* extent.c: how far a function goes */

/**
 * struct uscan_layout - what lies between a prologue and a later address
 * @entry:	the last place where a function starts for sure, or 0
 * @last_move:	the last instruction that changes %r15
 * @changed:	the registers that may have changed since @entry, or else since the prologue
 * @fp_copy:	the USCAN_FPR() into which %r11 has been copied since then, or 0
 * @branched:	there is a branch before that copy, which may lead round it
 * @allocates:	the code may have called alloca()
 * @may_have_ended: yet another function may have started since
 * @may_save:	and that one may have saved registers in floating-point ones
 */
struct uscan_layout {
	unsigned long entry;
	unsigned long last_move;
	u16 changed;
	u8 fp_copy;
	bool branched;
	bool allocates;
	bool may_have_ended;
	bool may_save;
};

bool uscan_is_one_function(struct uscan *scan, unsigned long start, unsigned long pc);
bool uscan_leads_to_call(struct uscan *scan, unsigned long start, unsigned long addr);
bool uscan_may_lead_to(struct uscan *scan, unsigned long entry, unsigned long pc);
bool uscan_keeps_r14(struct uscan *scan, unsigned long addr, unsigned long pc);
void uscan_read_layout(struct uscan *scan, unsigned long prologue, unsigned long pc,
		       struct uscan_layout *layout);
unsigned long uscan_find_hot_part(struct uscan *scan, unsigned long pc, unsigned long dispatch,
				  struct uscan_layout *layout);
bool uscan_has_cold_part(struct uscan *scan, unsigned long entry, unsigned long pc);

/* search.c: the second witness, which looks ahead */

/**
 * struct uscan_clues - what a search saw, if it found no way out
 * @last:	a real target that it followed, or else where it started
 * @prologue:	one that it ran into, or 0
 * @dispatch:	an indirect branch that it could not follow, with %r15 as it is now, or 0
 * @call:	the return address of a call that is made with %r15 as it is now, or 0.
 *		The code then has a frame, even if it looks like a leaf.
 * @keeps_fp:	that call is made with %r11 as it is now, too
 * @uses_r14:	the code makes a call, or otherwise overwrites %r14
 * @uses_saved:	the code uses registers that only a prologue makes available
 * @returns_oddly: it seems to restore %r14, but not as any convention has it
 * @never_returns: it leads to the first call of its thread, or leaves for another context
 * @gave_up:	the budget ran out, or some code was not in memory
 * @saves_r14:	it stores %r14 as it found it
 * @switches_stack: it sets %r15 to something that it did not derive from it
 */
struct uscan_clues {
	unsigned long last;
	unsigned long prologue;
	unsigned long dispatch;
	unsigned long call;
	bool keeps_fp;
	bool uses_r14;
	bool uses_saved;
	bool returns_oddly;
	bool never_returns;
	bool gave_up;
	bool saves_r14;
	bool switches_stack;
};

bool uscan_search(struct uscan *scan, unsigned long pc, bool interrupted, struct uscan_rule *rule,
		  struct uscan_clues *clues);

/* throw.c: functions that do not return where they came from */

bool uscan_is_throwing(struct uscan *scan, unsigned long pc, const struct uscan_rule *rule);
bool uscan_follow_thrower(struct uscan *scan, const struct uscan_frame *frame,
			  struct uscan_frame *caller);

/* rule.c: what the two witnesses say together */

void uscan_learn_rule(struct uscan *scan, unsigned long addr, struct uscan_rule *rule);

/* The rule at any address. Its @trust also says if that is no return address. */
static __always_inline void uscan_rule_at_return(struct uscan *scan, unsigned long addr,
						 struct uscan_rule *rule)
{
	if (addr & 1 || !uscan_enter_text(scan, addr - 2) || !uscan_recall(scan, addr, rule))
		uscan_learn_rule(scan, addr, rule);
}

/* stack.c: the third witness, which is the stack */

bool uscan_follow_rule(struct uscan *scan, struct uscan_frame *frame, const struct uscan_rule *rule,
		       struct uscan_frame *caller);
unsigned long uscan_next_save_area(struct uscan *scan, unsigned long floor, unsigned long *ip);
bool uscan_is_borne_out(struct uscan *scan, struct uscan_frame *frame, struct uscan_frame *caller,
			const struct uscan_rule *rule);
bool uscan_follow_cold_part(struct uscan *scan, struct uscan_frame *frame,
			    struct uscan_frame *caller);
bool uscan_follow_chain(struct uscan *scan, const struct uscan_frame *frame,
			struct uscan_frame *caller);
bool uscan_keeps_chain(struct uscan *scan, const struct uscan_frame *frame,
		       const struct uscan_frame *caller);

/* hotspot.c: interrupted code that a Java runtime has generated */

bool uscan_step_hotspot(struct uscan *scan, const struct uscan_frame *frame,
			const struct uscan_clues *clues, const struct uscan_lead_in *lead,
			struct uscan_frame *caller);

/* undecided.c: interrupted code that shows no way out */

bool uscan_step_undecided(struct uscan *scan, struct uscan_frame *frame,
			  const struct uscan_clues *clues, struct uscan_frame *caller);

#endif /* _S390_USCAN_INTERNAL_H */
