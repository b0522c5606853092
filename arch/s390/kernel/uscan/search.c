// SPDX-License-Identifier: GPL-2.0
/*
 * Find a function's frame from the instructions that take it down.
 *
 * Every way from an instruction to its function's return must put %r11, %r14
 * and %r15 back as the caller left them. So any one way, whether or not the
 * program would take it, tells where those values are now. This searches for
 * one, depth first.
 */

#include <linux/string.h>

#include "internal.h"

#define SEARCH_LIMIT		4096
#define NR_FORKS		12
#define SEEN_BITS		1024
#define SHORT_SKIP		128
#define OPCODE_EXRL		0xc6

/**
 * struct search - the state of one search
 * @scan:	the scanner
 * @rule:	the result
 * @clues:	the result, if there is no @rule
 * @interrupted: the search starts anywhere, rather than at a return address
 * @straight:	the path has taken no conditional branch
 * @dirty_before: what it had changed when it followed a real target
 * @jump_from:	the last unconditional direct branch that was followed
 * @jump_to:	its target
 * @limit:	the budget at which to give up
 * @nr_forks:	how many ways not taken are kept in @forks
 * @top:	the newest of them
 * @seen:	a hash of the branches that have been followed
 * @forks:	a ring, which loses the oldest
 */
struct search {
	struct uscan *scan;
	struct uscan_rule *rule;
	struct uscan_clues *clues;
	bool interrupted;
	bool straight;
	u16 dirty_before;
	unsigned long jump_from, jump_to;
	int limit;
	unsigned int nr_forks, top;
	u8 seen[SEEN_BITS / 8];
	struct uscan_path forks[NR_FORKS];
};

enum outcome {
	GO_ON,
	DEAD_END,
	FOUND,
};

/* Each branch is followed once. A collision in the hash only loses a path. */
static bool seen_before(struct search *s, unsigned long pc)
{
	unsigned int hash = (pc / 4 + pc / TEXT_PAGE * 37) % SEEN_BITS;
	u8 *byte = &s->seen[hash / 8], bit = 1U << (hash % 8);

	if (*byte & bit)
		return true;
	*byte |= bit;
	return false;
}

static void push_fork(struct search *s, const struct uscan_path *path, unsigned long pc)
{
	s->top = s->top == NR_FORKS - 1 ? 0 : s->top + 1;
	s->forks[s->top] = *path;
	s->forks[s->top].pc = pc;
	if (s->nr_forks < NR_FORKS)
		s->nr_forks++;
}

static bool pop_fork(struct search *s, struct uscan_path *path)
{
	if (!s->nr_forks)
		return false;
	*path = s->forks[s->top];
	s->top = (s->top ?: NR_FORKS) - 1;
	s->nr_forks--;
	s->straight = false;
	return true;
}

static enum outcome leave(struct search *s, const struct uscan_path *path)
{
	return uscan_path_leave(path, s->rule) ? FOUND : DEAD_END;
}

/* Here and below, @pc is the instruction's address, and path->pc is already past it. */
static enum outcome branch_direct(struct search *s, struct uscan_path *path, unsigned long pc,
				  const struct uinsn_branch *branch)
{
	unsigned long target = pc + branch->distance;

	if (seen_before(s, pc))
		return DEAD_END;
	if (branch->always) {
		s->jump_from = pc;
		s->jump_to = target;
		path->pc = target;
	} else if (branch->distance > 0 && branch->distance < SHORT_SKIP) {
		/* Skip a few instructions, but do not loop or leave for cold code. */
		push_fork(s, path, path->pc);
		path->pc = target;
		s->straight = false;
	} else {
		push_fork(s, path, target);
	}
	return GO_ON;
}

/* The value that @gpr really has, if the path has not changed it */
static unsigned long real_value(struct search *s, const struct uscan_path *path, unsigned int gpr)
{
	struct uscan_value value = uscan_path_gpr(path, gpr);
	unsigned long real;

	if (!gpr || !s->interrupted || value.how != USCAN_SUM || value.offset ||
	    !uscan_register(s->scan, value.base, &real))
		return 0;
	return real;
}

/* A function that has saved %r14 may use it for a switch, and may have loaded it already. */
static bool jumps_by_r14(struct search *s, const struct uscan_path *path, unsigned long pc)
{
	return s->straight && uscan_is_near(real_value(s, path, GPR_RA), pc) &&
	       uscan_has_computed_r14(s->scan, pc);
}

/* Has the path restored %r15 as only an epilogue does, or %r14 as after a profiling hook? */
static bool has_left_frame(const struct uscan_path *path)
{
	struct uscan_value ra = uscan_path_gpr(path, GPR_RA), sp = uscan_path_gpr(path, GPR_SP);

	if (ra.how == USCAN_LOAD)
		return sp.how == USCAN_SUM && ra.offset == sp.offset + 8;
	return sp.how == USCAN_LOAD || (sp.how == USCAN_SUM && (sp.base > GPR_SP || sp.offset > 0));
}

static bool has_reloaded_r14(const struct uscan_path *path)
{
	struct uscan_value ra = uscan_path_gpr(path, GPR_RA);

	return ra.how == USCAN_LOAD && ra.base == GPR_SP && ra.offset < SAVE_AREA_SIZE;
}

/* A hook leaves %r14 as its caller got it, and goes back to that caller by @gpr. */
static enum outcome leave_hook(struct search *s, const struct uscan_path *path, unsigned int gpr)
{
	if (leave(s, path) != FOUND)
		return DEAD_END;
	s->rule->fp = s->rule->ra;
	s->rule->ra = uscan_path_gpr(path, gpr);
	s->rule->exit = USCAN_RESUMES;
	return FOUND;
}

/* Has the path stayed in the frame that it began with? */
static bool is_in_frame(const struct uscan_path *path)
{
	return !path->moved && !(path->dirty & GPR(GPR_SP));
}

static void note_call(struct uscan_clues *clues, const struct uscan_path *path)
{
	if (clues->call || !is_in_frame(path) || uscan_path_saved(path, GPR_RA).how != USCAN_LOST)
		return;
	clues->call = path->pc;
	clues->keeps_fp = uscan_is_unchanged(path, GPR_FP);
}

/* The rule at a return address is worth having anyway, and is likely to be in the cache. */
static enum outcome call(struct search *s, struct uscan_path *path)
{
	struct uscan_rule rest;

	uscan_path_call(path);
	if (!s->interrupted)
		return GO_ON;

	uscan_rule_at_return(s->scan, path->pc, &rest);
	s->clues->never_returns |= rest.exit == USCAN_IS_ROOT;
	if (rest.exit == USCAN_RESUMES)
		return GO_ON;
	if (rest.trust != USCAN_SURE)
		note_call(s->clues, path);
	if (rest.trust < USCAN_LIKELY || rest.exit == USCAN_THROWS)
		return DEAD_END;
	uscan_path_apply(path, &rest);
	if (!uscan_path_leave(path, s->rule))
		return DEAD_END;
	/* Another way may yet do better. */
	s->rule->trust = rest.trust;
	return rest.trust == USCAN_SURE ? FOUND : DEAD_END;
}

/* V8 calls C by a branch, with a return address that it has loaded itself. */
static bool is_call_by_branch(struct search *s, const struct uscan_path *path)
{
	struct call_site site;

	return uscan_call_before(s->scan, path->pc, &site) == USCAN_NO_RULE &&
	       site.from == path->pc - 2;
}

/* The real target leads on whether it is a label or a function, unless the stack has changed. */
static enum outcome follow_real_target(struct search *s, struct uscan_path *path,
				       unsigned long pc, unsigned long target)
{
	struct uscan_lead_in lead;
	struct call_site call;
	bool follows_call;

	s->clues->last = target;
	s->dirty_before = path->dirty;
	follows_call = uscan_call_before(s->scan, target, &call) != USCAN_NO_CALL;
	uscan_read_lead_in(s->scan, pc, &lead);
	/* longjmp() goes to a return address, and Go's recovery from a panic to a label. */
	if (lead.computed & GPR(GPR_SP) && (follows_call || lead.stage == USCAN_POPPED))
		s->clues->never_returns = true;
	if (follows_call || s->clues->never_returns)
		return DEAD_END;
	path->pc = target;
	return uscan_enter_text(s->scan, target) ? GO_ON : DEAD_END;
}

/*
 * An indirect branch proves nothing about the frame: it may be a tail call, or
 * go to a label. So the path ends, unless it shows which, or a target is known.
 */
static enum outcome branch_indirect(struct search *s, struct uscan_path *path, unsigned long pc,
				    const struct uinsn_branch *branch, u64 bits)
{
	struct uscan_lead_in lead;
	unsigned long target;

	s->scan->budget -= COST_INSN;
	if (branch->gpr == GPR_RA && !jumps_by_r14(s, path, pc) && leave(s, path) == FOUND)
		return FOUND;
	if (!branch->always)
		return GO_ON;
	if (branch->gpr == 1 && uscan_is_hook_branch(s->scan, pc) &&
	    uscan_path_gpr(path, 1).how != USCAN_LOST && leave_hook(s, path, 1) == FOUND)
		return FOUND;
	if (uscan_is_go_resumption(s->scan, pc, branch->gpr)) {
		s->clues->never_returns = true;
		return DEAD_END;
	}
	if (has_left_frame(path))
		return leave(s, path);
	if (branch->gpr == 1 && uscan_is_plt_branch(s->scan, pc))
		return s->interrupted && uscan_is_hook_plt(s->scan, pc) ? leave_hook(s, path, 0) :
									  leave(s, path);
	if (seen_before(s, pc))
		return DEAD_END;
	if (is_call_by_branch(s, path))
		return call(s, path);

	uscan_read_short_lead_in(s->scan, pc, &lead);
	if (s->straight && s->interrupted && lead.restored & GPR(GPR_SP) &&
	    lead.restored & GPR(GPR_RA))
		return leave(s, path);
	/* A branch just after a change of stack is some form of longjmp(). */
	target = s->straight && !(lead.computed & GPR(GPR_SP)) ?
		 real_value(s, path, branch->gpr) : 0;
	if (target)
		return follow_real_target(s, path, pc, target);
	path->pc = uscan_first_case(s->scan, &lead, branch->gpr, bits);
	if (!path->pc) {
		/* An expoline's thunk is no part of the function that uses it. */
		if (is_in_frame(path) && bits >> 56 != OPCODE_EXRL)
			s->clues->dispatch = pc;
		else if (is_in_frame(path) && pc == s->jump_to)
			s->clues->dispatch = s->jump_from;
		s->clues->returns_oddly |= lead.restored & GPR(GPR_RA) || has_reloaded_r14(path);
		return DEAD_END;
	}
	/* The switch has changed %r14 for good, even if it did so before the search began. */
	path->dirty |= lead.computed & GPR(GPR_RA);
	s->straight = false;
	return GO_ON;
}

static enum outcome divert(struct search *s, struct uscan_path *path, unsigned long pc,
			   unsigned int op, u64 bits)
{
	struct uinsn_branch branch;

	/* Most are these, which change no register. */
	if (likely(uinsn_kind(op) == UINSN_BRC)) {
		branch = uinsn_direct(uinsn_imm16(bits), uinsn_field(bits, 8));
	} else {
		uscan_path_execute(path, op, bits);
		uscan_decode_branch(s->scan, &branch, pc, op, bits);
	}
	switch (branch.flow) {
	case UINSN_NEXT:
		return GO_ON;
	case UINSN_DIRECT:
		return branch_direct(s, path, pc, &branch);
	case UINSN_INDIRECT:
		return branch_indirect(s, path, pc, &branch, bits);
	case UINSN_CALL:
		return call(s, path);
	default:
		return DEAD_END;
	}
}

/* "lmg %rN,%r15", with %r14 among them, from the caller's save area */
static bool is_epilogue(unsigned int op, u64 bits)
{
	return uinsn_kind(op) == UINSN_LMG && uinsn_field(bits, 12) == GPR_SP &&
	       uinsn_field(bits, 8) <= GPR_RA && !uscan_is_within_frame(bits);
}

static enum outcome execute(struct search *s, struct uscan_path *path, unsigned long pc,
			    unsigned int op, u64 bits)
{
	bool epilogue = is_epilogue(op, bits);

	if (uscan_is_prologue(op, bits)) {
		s->clues->prologue = pc;
		if (uinsn_kind(op) == UINSN_STMG || !uscan_is_go_preemption(s->scan, pc))
			return leave(s, path);
		s->clues->never_returns = true;
		return DEAD_END;
	}
	/* A leaf has made a tail call to another, which saves %r15 in its turn. */
	if (uinsn_kind(op) == UINSN_LDGR && uinsn_reg(op, bits) == GPR_SP && has_left_frame(path))
		return leave(s, path);
	/* To load all registers is to leave for another context, from a function with no frame. */
	if (epilogue && uinsn_field(bits, 8) < 2)
		return DEAD_END;
	if (uinsn_kind(op) == UINSN_LA && uscan_is_v8_link(s->scan, pc, bits))
		return leave(s, path);
	if (uscan_is_v8_unlink(s->scan, pc, bits) && uscan_is_unchanged(path, GPR_FP)) {
		*s->rule = uscan_v8_rule;
		return FOUND;
	}

	uscan_path_execute(path, op, bits);
	if (unlikely(!is_in_frame(path)) && uscan_has_left_v8(path)) {
		*s->rule = uscan_v8_rule;
		return FOUND;
	}
	return epilogue || uscan_is_after_mcount(s->scan, pc, bits) ? leave(s, path) : GO_ON;
}

/* The registers for which each kind of instruction is as good as a plain overwrite */
static const u16 harmless_for[UINSN_KINDS] = {
	[UINSN_PLAIN]			= 0xffff,
	[UINSN_LA ... UINSN_SLGFI]	= 0xffff & ~TRACKED_GPRS,
	[UINSN_LG ... UINSN_LDGR]	= 0xffff & ~LINKAGE_GPRS,
};

/*
 * Pass over the instructions that only overwrite registers, which is most of
 * them, as far as the window goes. Returns the operation of the first that is
 * left to look at, with its address in @pc and its @bits. The path is past it.
 */
static __always_inline unsigned int skim(struct uscan *scan, struct uscan_path *path,
					 const u8 *start, unsigned long *pc, u64 *bits)
{
	const u8 *last = scan->window + scan->window_size - UINSN_MAX_LENGTH, *insn, *next;
	unsigned int dirty = 0, op, gpr;

	for (insn = start; ; insn = next) {
		op = uinsn_op(insn);
		*bits = uinsn_bits(insn);
		gpr = uinsn_reg(op, *bits);
		next = insn + uinsn_length(insn);
		if (!(harmless_for[uinsn_kind(op)] >> gpr & 1) || next > last)
			break;
		dirty |= (op & UINSN_WRITES_MASK) << gpr;
	}
	path->dirty |= dirty;
	*pc = path->pc + (insn - start);
	path->pc += next - start;
	scan->budget -= (size_t)(insn - start) / 2 + uscan_cost_of(op);
	return op;
}

static enum outcome follow(struct search *s, struct uscan_path *path)
{
	struct uscan *scan = s->scan;
	enum outcome outcome;

	do {
		const u8 *start;
		unsigned long pc;
		unsigned int op;
		u64 bits;

		start = scan->budget > s->limit ? uscan_fetch(scan, path->pc) : NULL;
		if (!start) {
			s->clues->gave_up = true;
			return DEAD_END;
		}
		op = skim(scan, path, start, &pc, &bits);
		outcome = uinsn_diverts(op) ? divert(s, path, pc, op, bits) :
					      execute(s, path, pc, op, bits);
	} while (outcome == GO_ON);
	return outcome;
}

static void note_dead_end(struct search *s, const struct uscan_path *path)
{
	struct uscan_value fp = uscan_path_gpr(path, GPR_FP), sp = uscan_path_gpr(path, GPR_SP);
	struct uscan_clues *clues = s->clues;

	/* Unless the path has saved them itself, which in a leaf always includes %r11 */
	if (uscan_path_saved(path, GPR_FP).how == USCAN_LOST &&
	    uscan_path_saved(path, GPR_SP).how == USCAN_LOST && fp.base <= GPR_SP)
		clues->uses_saved |= path->dirty & ~s->dirty_before & SAVED_BY_PROLOGUE ||
				     fp.offset;
	clues->uses_r14 |= !uscan_is_unchanged(path, GPR_RA);
	clues->saves_r14 |= uscan_path_saved(path, GPR_RA).how == USCAN_LOAD;
	clues->switches_stack |= sp.how != USCAN_SUM;
}

/**
 * uscan_search() - look for a way from an instruction to its function's return
 * @scan:	the scanner, which has entered the code at @pc
 * @pc:		the next instruction that the function will execute
 * @interrupted: @pc is not a return address, and all registers are known
 * @rule:	the result
 * @clues:	what was seen on the way
 *
 * Return: true if there is a @rule. From a return address it may be another
 * function's, since the way may lead past a call that never returns.
 */
bool uscan_search(struct uscan *scan, unsigned long pc, bool interrupted, struct uscan_rule *rule,
		  struct uscan_clues *clues)
{
	struct search s __uninitialized;
	struct uscan_path path;

	s.scan = scan;
	s.rule = rule;
	s.clues = clues;
	s.interrupted = interrupted;
	s.straight = true;
	s.dirty_before = 0;
	s.jump_to = 0;
	s.limit = scan->budget - SEARCH_LIMIT;
	s.nr_forks = 0;
	s.top = 0;
	memset(s.seen, 0, sizeof(s.seen));
	*clues = (struct uscan_clues){ .last = pc };

	rule->trust = USCAN_NO_RULE;
	uscan_path_start(&path, pc);
	if (!interrupted)
		uscan_path_call(&path);
	do {
		if (follow(&s, &path) == FOUND)
			return true;
		note_dead_end(&s, &path);
	} while (scan->budget > s.limit && pop_fork(&s, &path));
	clues->gave_up |= s.nr_forks;
	return rule->trust == USCAN_LIKELY;
}
