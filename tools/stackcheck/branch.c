// SPDX-License-Identifier: GPL-2.0
/* Judges an entry of a branch stack. */
#include <linux/perf_event.h>
#include <string.h>

#include "flow.h"
#include "judge.h"

#define CALLS	(BIT(TYPE_CALL) | BIT(TYPE_IND_CALL) | BIT(TYPE_COND_CALL))
#define RETURNS	(BIT(TYPE_RET) | BIT(TYPE_COND_RET))

static void wrong(struct verdict *verdict, const struct place *place, const char *why)
{
	verdict_note(verdict, IS_WRONG, place, 0, why);
}

static u64 jump_types(const struct insn *insn)
{
	u64 plain = insn->indirect ? BIT(TYPE_IND) : BIT(TYPE_UNCOND);

	if (!insn->conditional)
		return plain;
	return BIT(TYPE_COND) | (insn->indirect || insn->always ? plain : 0);
}

/* The types that may fairly be given to this branch: perf's do not always leave just one. */
static u64 fair_types(const struct insn *insn, const struct place *from, const struct place *to)
{
	u64 types;

	if (insn->kind == INSN_CALL) {
		types = insn->indirect ? BIT(TYPE_IND_CALL) : BIT(TYPE_CALL);
		types |= insn->conditional ? BIT(TYPE_COND_CALL) : 0;
		return types | (insn->odd_link ? jump_types(insn) : 0);
	}
	/* s390 has no return instruction: %r14 may hold a jump's target, or another a return's. */
	if (insn->kind == INSN_RETURN) {
		types = BIT(TYPE_RET) | (insn->conditional ? BIT(TYPE_COND_RET) : 0);
		if (from->image->arch->true_returns)
			return types;
		return types | (to->image && !flow_follows_call(to) ? jump_types(insn) : 0);
	}
	if (insn->indirect && from->image->arch->machine == EM_S390 && flow_follows_call(to))
		return jump_types(insn) | BIT(TYPE_RET);
	return jump_types(insn);
}

static bool passes_filter(const struct insn *insn, u64 types, u64 filter)
{
	return !filter || filter & PERF_SAMPLE_BRANCH_ANY ||
	       (filter & PERF_SAMPLE_BRANCH_ANY_CALL && types & CALLS) ||
	       (filter & PERF_SAMPLE_BRANCH_ANY_RETURN && types & RETURNS) ||
	       (filter & PERF_SAMPLE_BRANCH_IND_CALL && types & BIT(TYPE_IND_CALL)) ||
	       (filter & PERF_SAMPLE_BRANCH_IND_JUMP && types & BIT(TYPE_IND)) ||
	       (filter & PERF_SAMPLE_BRANCH_CALL && types & BIT(TYPE_CALL)) ||
	       (filter & PERF_SAMPLE_BRANCH_COND && insn->conditional);
}

static bool in_same_function(const struct place *a, const struct place *b)
{
	return a->image == b->image &&
	       image_function(a->image, a->addr) == image_function(b->image, b->addr);
}

static bool can_be_called(const struct place *place)
{
	struct image *image = place->image;
	u64 slot;

	return image_is_entry(image, place->addr) ||
	       image->arch->plt_stub(image_code(image, place->addr), place->addr, 0, &slot);
}

static void judge_return(struct verdict *verdict, const struct place *from, const struct place *to)
{
	const struct symbol *symbol;

	/* A jump table through %r14, or setcontext() starting a function */
	if (flow_follows_call(to) || can_be_called(to) ||
	    (from->image->arch->machine == EM_S390 && in_same_function(from, to)))
		return;
	symbol = image_symbol(from->image, from->addr);
	if (symbol && !strncmp(symbol->name, "_Unwind_", 8))
		verdict_note(verdict, IS_UNJUDGED, from, 0, "an exception lands where it may");
	else if (flow_follows_unknown(to))
		verdict_note(verdict, IS_UNJUDGED, to, 0,
			     "the decoder does not know an instruction before this");
	else
		wrong(verdict, from, "the return's target follows no call");
}

static void judge_target(struct verdict *verdict, const struct process *process,
			 const struct insn *insn, const struct place *from, const struct place *to)
{
	if (!insn->indirect) {
		if (to->ip - from->ip != insn->target - from->addr)
			wrong(verdict, from, "the target is not the instruction's");
		return;
	}
	if (!verdict_need_code(verdict, process, to, from, 0, "the target is not in any code"))
		return;
	if (to->addr % to->image->arch->min_len)
		wrong(verdict, from, "the target is misaligned");
	else if (insn->kind == INSN_RETURN)
		judge_return(verdict, from, to);
	else if (insn->kind != INSN_CALL || insn->odd_link || can_be_called(to))
		return;
	else if (image_function(to->image, to->addr))
		wrong(verdict, from, "the call's target is in the middle of a function");
	else
		verdict_note(verdict, IS_UNJUDGED, to, 0, "no symbol or unwind entry covers this");
}

static bool in_trampoline(const struct place *place, u64 addr)
{
	struct sigframe unused;

	return image_sigframe(place->image, addr, &unused);
}

enum run { RUN_STRAIGHT, RUN_UNKNOWN, RUN_UNDECODED, RUN_BROKEN };

/* Can control have got from @start to @end with no taken branch? */
static enum run follow_run(const struct place *start, const struct place *end, bool across_signals)
{
	const struct code *code = image_code(start->image, start->addr);
	bool ahead = start->image == end->image && start->addr <= end->addr;
	bool opaque = false, undecoded = false;
	struct insn insn;

	for (u64 at = start->addr; !ahead || at <= end->addr; at += insn.len) {
		if (ahead && at == end->addr)
			return undecoded ? RUN_UNDECODED : RUN_STRAIGHT;
		if (!start->image->arch->decode(code, at, &insn) || insn.kind == INSN_STOP)
			break;
		/* Whatever it is, it cannot lead backwards without being a taken branch. */
		if (insn.kind == INSN_UNKNOWN && !arch_has_one_length(start->image->arch))
			return ahead ? RUN_UNDECODED : RUN_BROKEN;
		undecoded |= insn.kind == INSN_UNKNOWN;
		/* Hardware records on through a signal's return and, below, its delivery. */
		if (across_signals && insn.kind == INSN_SYSCALL && in_trampoline(start, at))
			return RUN_STRAIGHT;
		if (insn.always && (insn.indirect || insn.target != at + insn.len))
			break;
		opaque |= insn.kind == INSN_OPAQUE;
	}
	if (across_signals && in_trampoline(end, end->addr))
		return RUN_STRAIGHT;
	return opaque ? RUN_UNKNOWN : RUN_BROKEN;
}

static void note_run(struct verdict *verdict, enum run run, const struct place *end,
		     const char *why)
{
	if (run == RUN_UNKNOWN)
		verdict_note(verdict, IS_UNJUDGED, end, 0,
			     "an instruction on the way here may have branched");
	else if (run == RUN_UNDECODED)
		verdict_note(verdict, IS_UNJUDGED, end, 0,
			     "the decoder does not know an instruction on the way here");
	else if (run == RUN_BROKEN)
		wrong(verdict, end, why);
}

static bool read_source(struct verdict *verdict, const struct process *process,
			const struct place *from, struct insn *insn)
{
	if (!verdict_need_code(verdict, process, from, from, 0, "the source is not in any code"))
		return false;
	if (!image_decode(from->image, from->addr, insn))
		wrong(verdict, from, "the source is not an instruction");
	else if (insn->kind == INSN_OPAQUE)
		verdict_note(verdict, IS_UNJUDGED, from, 0,
			     "the file does not say what this instruction does");
	else if (insn->kind == INSN_UNKNOWN)
		verdict_note(verdict, IS_UNJUDGED, from, 0,
			     "the decoder does not know this instruction");
	else if (!insn_is_branch(insn))
		wrong(verdict, from, "the source is not a branch");
	return verdict->truth == IS_TRUE;
}

/* @older is the entry before this one in time, if there is one. */
struct verdict judge_branch(const struct process *process, const struct branch *branch,
			    const struct branch *older, const struct event *event, bool bhrb)
{
	struct place from = process_place(process, branch->from);
	struct place to = process_place(process, branch->to), start;
	struct verdict verdict = {};
	u64 types, filter = event->branch_filter;
	struct insn insn;

	if (!read_source(&verdict, process, &from, &insn))
		return verdict;
	/* The BHRB has only the source, which the kernel decodes if its page is there. */
	if (bhrb && !insn.indirect && !to.ip)
		verdict_note(&verdict, IS_UNJUDGED, &from, 0, "the kernel left the target out");
	else
		judge_target(&verdict, process, &insn, &from, &to);
	types = fair_types(&insn, &from, &to);
	if (branch->type != TYPE_NONE && !(types & BIT(branch->type)))
		wrong(&verdict, &from, "the type is not the instruction's");
	if (!passes_filter(&insn, types, filter))
		wrong(&verdict, &from, "the filter excludes this kind of branch");
	if (!older || !(filter & PERF_SAMPLE_BRANCH_ANY))
		return verdict;
	/* If that is no code, the older entry answers for it. */
	start = process_place(process, older->to);
	if (start.image)
		note_run(&verdict, follow_run(&start, &from, !event->is_clock), &from,
			 "no straight-line code leads here from the previous target");
	return verdict;
}

/* s390 reports the address after a breakpoint, which may lie inside the probed instruction. */
static bool is_after_breakpoint(const struct place *start, const struct place *end)
{
	struct place probed = *end;

	probed.addr -= start->image->arch->min_len;
	return start->image->arch->machine == EM_S390 &&
	       follow_run(start, &probed, false) == RUN_STRAIGHT;
}

/* In history placement, nothing was taken between the @newest branch and the sampled address. */
void judge_history(struct verdict *verdict, const struct process *process,
		   const struct branch *newest, u64 ip)
{
	struct place start = process_place(process, newest->to), end = process_place(process, ip);

	if (start.image && !is_after_breakpoint(&start, &end))
		note_run(verdict, follow_run(&start, &end, false), &end,
			 "the newest branch does not lead to the sample's address");
}

/* No call leads into a signal's trampoline, nor from the interrupted address to the trampoline. */
static bool is_signal_entry(const struct place *from, const struct place *inner)
{
	return flow_is_sigreturn(from) || (inner->image && in_trampoline(inner, inner->addr));
}

static void judge_signal_entry(struct verdict *verdict, const struct process *process,
			       const struct place *from, const struct place *to)
{
	struct insn insn;

	if (!verdict_need_code(verdict, process, from, from, 0, "the source is not in any code"))
		return;
	if (!image_decode(from->image, from->addr, &insn))
		wrong(verdict, from, "the source is not an instruction");
	verdict_need_code(verdict, process, to, from, 0, "the target is not in any code");
}

static bool is_in_missing_vdso(const struct place *place)
{
	return place_is_unreadable(place) && !strcmp(place->file->path, "[vdso]");
}

static void link_callee(struct verdict *verdict, const struct process *process,
			const struct place *ret, const struct place *inner)
{
	/* Nothing called a signal trampoline. An inner source that is no code has its own entry. */
	if (place_is_unreadable(inner))
		verdict_note(verdict, IS_UNJUDGED, inner, 0, inner->file->error);
	if (inner->image && !in_trampoline(inner, inner->addr))
		verdict_link(verdict, process, ret, inner, inner->addr, 0);
}

static struct verdict judge_call_site(const struct process *process, const struct branch *branch,
				      const struct place *inner, bool innermost)
{
	struct place from = process_place(process, branch->from), ret = from;
	struct place to = process_place(process, branch->to);
	struct verdict verdict = {};
	struct insn insn;

	if (!read_source(&verdict, process, &from, &insn))
		return verdict;
	if (insn.kind != INSN_CALL) {
		wrong(&verdict, &from, "the source is not a call");
		return verdict;
	}
	/* A stack does not keep where a call through a pointer went: any code will do, or 0. */
	if (!insn.indirect && !(innermost && to.ip == inner->ip))
		judge_target(&verdict, process, &insn, &from, &to);
	else if (branch->to || !insn.indirect)
		verdict_need_code(&verdict, process, &to, &from, 0,
				  "the target is not in any code");
	if (branch->type != TYPE_NONE && !(fair_types(&insn, &from, &to) & BIT(branch->type)))
		wrong(&verdict, &from, "the type is not the instruction's");
	ret.ip += insn.len;
	ret.addr += insn.len;
	link_callee(&verdict, process, &ret, inner);
	return verdict;
}

/*
 * An entry in call-stack mode. @callee is an address in the function that it led to. For the
 * @innermost entry that is the sampled address, which may also stand in for the call's target.
 *
 * Where the kernel finds no call, or cannot read it, the entry has no type and its source is the
 * call chain's own address.
 */
struct verdict judge_call(const struct process *process, const struct branch *branch, u64 callee,
			  bool innermost)
{
	struct place from = process_place(process, branch->from);
	struct place to = process_place(process, branch->to);
	struct place inner = process_place(process, callee);
	struct verdict as_call, verdict = {};

	/* A vDSO that we lack may hide a signal frame. */
	if (is_in_missing_vdso(&inner)) {
		verdict_note(&verdict, IS_UNJUDGED, &inner, 0, inner.file->error);
		return verdict;
	}
	if (branch->type == TYPE_NONE && is_signal_entry(&from, &inner)) {
		judge_signal_entry(&verdict, process, &from, &to);
		return verdict;
	}
	as_call = judge_call_site(process, branch, &inner, innermost);
	if (as_call.truth == IS_TRUE || branch->type != TYPE_NONE || to.ip != callee ||
	    !inner.file || !flow_follows_call(&from))
		return as_call;
	link_callee(&verdict, process, &from, &inner);
	return verdict.truth < as_call.truth ? verdict : as_call;
}
