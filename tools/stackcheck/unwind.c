// SPDX-License-Identifier: GPL-2.0
#include <endian.h>
#include <string.h>

#include "flow.h"
#include "unwind.h"

/* The loader's entry code has no unwind rules, and is shorter than this. */
#define ENTRY_CODE_SIZE 256

static const char copy_ends[] = "the copy of the stack ends";
static const char lacks_register[] = "the return address is in a register that the sample lacks";

struct state {
	const struct snapshot *snapshot;
	u64 pc, regs[NR_REGS];
	u64 known;			/* a bit for each of regs */
	bool interrupted, outermost;
};

static bool read_stack(const struct snapshot *snapshot, u64 addr, u64 *value)
{
	u64 at = addr - snapshot->regs[snapshot->arch->sp];

	if (at >= snapshot->stack_size || snapshot->stack_size - at < sizeof(*value))
		return false;
	memcpy(value, snapshot->stack + at, sizeof(*value));
	*value = snapshot->arch->big_endian ? be64toh(*value) : le64toh(*value);
	return true;
}

static const char *step_signal(struct state *state, const struct sigframe *frame)
{
	const struct snapshot *snapshot = state->snapshot;
	const struct arch *arch = snapshot->arch;
	u64 sp = state->regs[arch->sp];

	for (unsigned int i = 0; i < arch->nr_gprs; i++) {
		if (!read_stack(snapshot, sp + frame->gprs + 8 * i, &state->regs[i]))
			return copy_ends;
	}
	if (!read_stack(snapshot, sp + frame->link, &state->regs[arch->link]) ||
	    !read_stack(snapshot, sp + frame->pc, &state->pc))
		return copy_ends;
	state->known = ~0ULL;
	state->interrupted = true;
	return NULL;
}

static bool recover(const struct state *state, const struct rule *rule, unsigned int reg, u64 cfa,
		    u64 *value)
{
	switch (rule->kind) {
	case RULE_REGISTER:
		*value = state->regs[rule->value];
		return state->known & BIT(rule->value);
	case RULE_SAME:
		*value = state->regs[reg];
		return state->known & BIT(reg);
	case RULE_SAVED:
		return read_stack(state->snapshot, cfa + rule->value, value);
	case RULE_VALUE:
		*value = cfa + rule->value;
		return true;
	default:
		return false;
	}
}

/*
 * An s390 leaf may keep its caller's frame pointer in a floating-point register. That caller's
 * own save area is still on the stack. It is known by a stack pointer that points to it, beside
 * a return address that follows a direct call to this very function.
 */
static bool find_save_area(const struct state *state, const struct frame *frame,
			   const struct frame_rules *rules, u64 *cfa)
{
	const struct snapshot *snapshot = state->snapshot;
	const struct arch *arch = snapshot->arch;
	const struct rule *sp = &rules->regs[arch->sp], *link = &rules->regs[arch->link];
	u64 saved_sp, saved_link;

	if (sp->kind != RULE_SAVED || link->kind != RULE_SAVED)
		return false;
	for (*cfa = state->regs[arch->sp] + rules->cfa_offset;
	     read_stack(snapshot, *cfa + sp->value, &saved_sp) &&
	     read_stack(snapshot, *cfa + link->value, &saved_link); *cfa += sizeof(u64)) {
		struct place ret;

		if (saved_sp != *cfa - arch->cfa_bias)
			continue;
		/* Only one that is provably another function's, and so dead, may be passed. */
		ret = process_place(snapshot->process, saved_link);
		if (!ret.image)
			return false;
		switch (flow_link(snapshot->process, &ret, frame->place.image, frame_addr(frame))) {
		case LINK_PROVEN:
			return true;
		case LINK_ELSEWHERE:
			continue;
		default:
			return false;
		}
	}
	return false;
}

static const char *step_rules(struct state *state, const struct frame *frame,
			      const struct frame_rules *rules)
{
	const struct arch *arch = state->snapshot->arch;
	const struct rule *link = &rules->regs[arch->link];
	u64 cfa = state->regs[rules->cfa_reg] + rules->cfa_offset;
	u64 regs[NR_REGS] = {}, known = 0;

	if (link->kind == RULE_UNDEFINED) {
		state->outermost = true;
		return NULL;
	}
	/* A callee may have saved it below the stack pointer, but ppc64 always has a back chain. */
	if (!(state->known & BIT(rules->cfa_reg)) &&
	    !(arch->back_chain ? read_stack(state->snapshot, state->regs[arch->sp], &cfa) :
				 find_save_area(state, frame, rules, &cfa)))
		return "the frame pointer was saved where the sample does not reach";
	if (!recover(state, link, arch->link, cfa, &state->pc))
		return link->kind == RULE_SAVED ? copy_ends : lacks_register;
	for (unsigned int i = 0; i < arch->nr_gprs; i++) {
		if (recover(state, &rules->regs[i], i, cfa, &regs[i]))
			known |= BIT(i);
	}
	if (rules->regs[arch->sp].kind == RULE_SAME || !(known & BIT(arch->sp)))
		regs[arch->sp] = cfa - arch->cfa_bias;
	memcpy(state->regs, regs, sizeof(regs));
	/* The call overwrote the caller's link register. */
	state->known = (known | BIT(arch->sp)) & ~BIT(arch->link);
	state->interrupted = false;
	state->outermost = !state->pc;
	return NULL;
}

/* Code that starts a process or a thread may have no rules to say that nothing called it. */
static bool is_start_code(const struct state *state, const struct frame *frame)
{
	const struct arch *arch = state->snapshot->arch;
	struct image *image = frame->place.image;
	u64 back_chain;

	if (arch->back_chain && !frame->interrupted)
		return read_stack(state->snapshot, state->regs[arch->sp], &back_chain) &&
		       !back_chain;
	return image->is_loader && frame->place.addr - image->entry < ENTRY_CODE_SIZE;
}

static const char *step(struct state *state, struct frame *frame)
{
	struct image *image = frame->place.image;
	const struct frame_rules *rules;
	struct frame_rules copy;
	struct sigframe sigframe;

	if (image_sigframe(image, frame->place.addr, &sigframe) &&
	    (frame->interrupted || sigframe.is_return_address)) {
		frame->is_signal = true;
		frame->layout = image->arch->link_slot ? LAYOUT_STALE_CALLER : LAYOUT_CALLER;
		return step_signal(state, &sigframe);
	}
	rules = cfi_rules(image, frame_addr(frame));
	if (!rules) {
		state->outermost = is_start_code(state, frame);
		return state->outermost ? NULL : "no unwind rules cover this code";
	}
	frame->frameless = !cfi_has_frame(image->arch, rules);
	frame->layout = cfi_layout(image->arch, rules);
	/* Following a call looks other rules up, which may overwrite these. */
	copy = *rules;
	return step_rules(state, frame, &copy);
}

void unwind_stack(const struct snapshot *snapshot, struct stack *stack)
{
	struct state state = {
		.snapshot = snapshot,
		.pc = snapshot->pc,
		.known = ~0ULL,
		.interrupted = true,
	};

	memcpy(state.regs, snapshot->regs, sizeof(state.regs));
	stack->count = 0;
	stack->unfinished = NULL;
	while (!stack->unfinished && !state.outermost && stack->count < stack->max) {
		struct frame *frame = &stack->frames[stack->count];

		*frame = (struct frame){
			.place = process_place(snapshot->process, state.pc),
			.interrupted = state.interrupted,
		};
		/* Hand-written rules are sometimes wrong, and must not convict the kernel. */
		if (!frame->interrupted && !flow_follows_call(&frame->place) &&
		    !place_is_unreadable(&frame->place)) {
			stack->unfinished = "the unwind rules give an address that follows no call";
			break;
		}
		stack->count++;
		if (frame->place.image)
			stack->unfinished = step(&state, frame);
		else if (place_is_unreadable(&frame->place))
			stack->unfinished = frame->place.file->error;
		else
			stack->unfinished = "no code is mapped here (during an exec?)";
	}
	/* Further out, the word that could not be read may be the outermost function's 0. */
	stack->goes_on = (stack->unfinished == copy_ends || stack->unfinished == lacks_register) &&
			 (stack->frames[stack->count - 1].interrupted ||
			  stack->frames[stack->count - 1].is_signal);
	if (stack->unfinished == copy_ends && !snapshot->stack_size)
		stack->unfinished = "the kernel could copy none of the stack";
}
