// SPDX-License-Identifier: GPL-2.0
/*
 * Go's frames. There is no back chain. Each function that makes a call has one
 * prologue, ahead of its body:
 *
 *	mflr	r31
 *	stdu	r31,-SIZE(r1)
 *
 * r30 points to the running goroutine, which the functions that move to the
 * system stack find their way back through.
 */

#include "internal.h"

#define MAX_FUNCTION_INSNS	8192

/* The check for stack space, and the spilling of arguments, come before the prologue. */
#define MAX_ENTRY_INSNS		80

/* A function that has no frame, or switches stacks, shows it this close to its calls. */
#define MAX_UNUSUAL_INSNS	80

/* A wrapper, or a linker's trampoline */
#define MAX_STUB_INSNS		16

#define FIXED_FRAME_SIZE	32

#define MAX_CLOCK_INSNS	96
#define GPR_KEPT_SP	15

/* A goroutine returns to the second instruction of goexit, which is a call. */
bool ustack_is_goexit(struct ustack *walk, unsigned long ret)
{
	u32 insn[3];

	if (ustack_call_site(walk, ret + INSN_SIZE) != SITE_CALL)
		return false;
	for (int i = 0; i < 3; i++) {
		if (!ustack_insn(walk, ret + (i - 1) * INSN_SIZE, &insn[i]))
			return false;
	}
	return insn[0] == PPC_RAW_LD(_R2, _R1, 24) && insn[2] == PPC_RAW_MR(_R0, _R0);
}

/* Go ends the back chain to call C, and is alone in zeroing r0 when C returns to @ip. */
bool ustack_is_cgo_call(struct ustack *walk, unsigned long ip)
{
	u32 insn;

	return ustack_insn(walk, ip, &insn) && insn == PPC_RAW_XOR(_R0, _R0, _R0);
}

static bool is_epilogue(u32 insn)
{
	return insn >> 16 == PPC_RAW_ADDI(_R1, _R1, 0) >> 16 && (s16)insn > 0;
}

static bool is_prologue(struct ustack *walk, unsigned long addr, u32 insn)
{
	return is_stdu(insn) && is_push(insn) && get_rs(insn) == _R31 &&
	       ustack_insn(walk, addr - INSN_SIZE, &insn) && insn == PPC_RAW_MFLR(_R31);
}

/* The prologue that follows the target of the call before @ret, or 0 */
static unsigned long prologue_of_callee(struct ustack *walk, unsigned long ret)
{
	unsigned long entry = ustack_call_target(walk, ret), addr = entry;
	u32 insn;

	for (; entry && addr < entry + MAX_ENTRY_INSNS * INSN_SIZE; addr += INSN_SIZE) {
		if (walk->budget-- <= 0 || !ustack_insn(walk, addr, &insn))
			break;
		if (is_prologue(walk, addr, insn))
			return addr;
		/* After growing the stack, the function starts again. */
		if (ends_block(insn) &&
		    (get_op(insn) != OP_B || direct_target(insn, addr) != entry))
			break;
	}
	return 0;
}

/* Go back from *@addr to the stdu. */
static enum step find_prologue(struct ustack *walk, unsigned long *addr, unsigned long ret)
{
	unsigned long prologue;
	u32 insn;

	for (int i = 0; i < MAX_FUNCTION_INSNS && walk->budget-- > 0; i++) {
		*addr -= INSN_SIZE;
		if (!ustack_insn(walk, *addr, &insn) || !insn || is_mflr(insn))
			break;
		if (i == MAX_UNUSUAL_INSNS) {
			prologue = prologue_of_callee(walk, ret);
			if (prologue && prologue < *addr) {
				*addr = prologue;
				return STEP_DONE;
			}
		}
		/* This is the quick way past most instructions. */
		if ((get_rt(insn) != _R1 && get_ra(insn) != _R1) || is_epilogue(insn) ||
		    !(ustack_gprs_written(insn) & BIT(_R1)))
			continue;
		if (is_prologue(walk, *addr, insn))
			return STEP_DONE;
		return is_stdu(insn) ? STEP_UNKNOWN : STEP_READ_ON;
	}
	return STEP_UNKNOWN;
}

/*
 * A few functions in assembly have no frame, and the prologue that was found is
 * then another's. So the call before @ret must be able to lead to it.
 */
static bool is_called_from(struct ustack *walk, unsigned long prologue, unsigned long ret)
{
	unsigned long target = ustack_call_target(walk, ret);
	u32 insn;

	if (!target || prologue - target <= MAX_ENTRY_INSNS * INSN_SIZE)
		return true;
	for (int i = 0; i < MAX_STUB_INSNS; i++) {
		if (!ustack_insn(walk, target + i * INSN_SIZE, &insn) || is_push(insn) ||
		    is_call(insn))
			break;
		if (!ends_block(insn))
			continue;
		if (get_op(insn) != OP_B)
			return is_xl(insn, XL_BCCTR);
		target = direct_target(insn, target + i * INSN_SIZE);
		return prologue - target <= MAX_ENTRY_INSNS * INSN_SIZE;
	}
	return false;
}

/* Is @ip the start of asyncPreempt? It alone has to save r31 before its prologue. */
bool ustack_is_preemption(struct ustack *walk, unsigned long ip)
{
	u32 insn;

	return ustack_insn(walk, ip, &insn) && is_std(insn) && get_rs(insn) == _R31 &&
	       get_ra(insn) == _R1 && ds_field(insn) < 0 &&
	       ustack_insn(walk, ip + INSN_SIZE, &insn) && insn == PPC_RAW_MFLR(_R31);
}

/* A signal handler has made up a call from @ip, and a small frame that holds the real LR. */
static enum step leave_preemption(struct ustack *walk, struct ustack_frame *frame,
				  unsigned long ip, unsigned long sp)
{
	unsigned long lr;

	if (!ustack_word(walk, sp, &lr))
		return STEP_UNKNOWN;
	frame->ip = ip;
	frame->kind = FRAME_INTERRUPTED;
	frame->known &= BIT_ULL(_R30);
	set_reg(frame, REG_LR, lr);
	set_reg(frame, _R1, sp + FIXED_FRAME_SIZE);
	return STEP_DONE;
}

/* Leave @frame if it is one of Go's. @ret is its first word. */
enum step ustack_leave_go(struct ustack *walk, struct ustack_frame *frame, unsigned long ret)
{
	unsigned long prologue = frame->ip, sp;
	u64 has_goroutine = frame->known & BIT_ULL(_R30);
	enum step step;
	u32 insn;

	/* Only code is worth the search. */
	if (ret % INSN_SIZE || !ustack_is_text(walk, ret))
		return STEP_UNKNOWN;
	step = find_prologue(walk, &prologue, ret);
	if (step != STEP_DONE)
		return step;

	if (!ustack_insn(walk, prologue, &insn))
		return STEP_UNKNOWN;
	sp = frame_sp(frame) - ds_field(insn);
	if (ustack_is_preemption(walk, prologue - 2 * INSN_SIZE))
		return leave_preemption(walk, frame, ret, sp);
	if (!is_called_from(walk, prologue, ret) ||
	    !ustack_return_to(walk, frame, ret, sp, FRAME_CALLING))
		return STEP_UNKNOWN;
	frame->known |= has_goroutine;
	return STEP_DONE;
}

/* Go reads the time on the system stack, and keeps the address of its own frame in r15. */
bool ustack_leave_go_clock(struct ustack *walk, struct ustack_frame *frame)
{
	unsigned long sp, ret, prologue, addr;
	u32 insn;

	if (!ustack_reg(walk, frame, GPR_KEPT_SP, &sp) || !ustack_word(walk, sp, &ret) ||
	    ustack_call_site(walk, ret) != SITE_CALL)
		return false;
	prologue = prologue_of_callee(walk, ret);
	if (frame->ip - prologue > MAX_CLOCK_INSNS * INSN_SIZE)
		return false;
	for (addr = prologue; addr < frame->ip; addr += INSN_SIZE) {
		if (!ustack_insn(walk, addr, &insn) || is_branch(insn))
			break;
		if (insn == PPC_RAW_MR(GPR_KEPT_SP, _R1))
			return ustack_insn(walk, prologue, &insn) &&
			       ustack_return_to(walk, frame, ret, sp - ds_field(insn),
						FRAME_CALLING);
	}
	return false;
}
