// SPDX-License-Identifier: GPL-2.0
/*
 * Boot-time test of MSR[BE]
 *
 * The back end relies on exactly one trace interrupt after each branch, taken
 * or not. Step through a few before trusting that with a user's program.
 */

#include <linux/irqflags.h>
#include <linux/kprobes.h>
#include <asm/hw_irq.h>
#include <asm/sw_branch.h>

#include "sw_branch.h"

/* Where each interrupt is to be taken, in instructions from label 0 below */
static const u8 stops[] __initconst = { 2, 5, 6, 10, 14 };
#define TEST_LENGTH	15

static struct {
	unsigned long start;
	unsigned int count;
	unsigned long seen[ARRAY_SIZE(stops)];
} test;

bool sw_branch_selftest_trace(struct pt_regs *regs)
{
	if (!test.start || regs->nip - test.start > TEST_LENGTH * 4)
		return false;

	if (test.count < ARRAY_SIZE(test.seen))
		test.seen[test.count] = regs->nip - test.start;
	else
		arch_sw_branch_disarm(regs);
	test.count++;
	return true;
}
NOKPROBE_SYMBOL(sw_branch_selftest_trace);

/* Returns how many taken branches fell through. All go forward, so the code always ends. */
static unsigned long __init step_through_branches(void)
{
	unsigned long wrong = 0, msr = mfmsr(), base, tmp;

	asm volatile("	bcl	20,31,9f\n"
		     "9:	mflr	%[base]\n"
		     "	addi	%[base],%[base],0f-9b\n"
		     "	std	%[base],0(%[start])\n"
		     "	mtmsrd	%[traced]\n"
		     "0:	b	1f\n"
		     "	addi	%[wrong],%[wrong],1\n"
		     "1:	cmpd	%[base],%[base]\n"
		     "	beq	2f\n"
		     "	addi	%[wrong],%[wrong],1\n"
		     "2:	bne	3f\n"			/* not taken */
		     "	addi	%[tmp],%[base],3f-0b\n"
		     "	mtctr	%[tmp]\n"
		     "	bctrl\n"
		     "	addi	%[wrong],%[wrong],1\n"
		     "3:	addi	%[tmp],%[base],4f-0b\n"
		     "	mtlr	%[tmp]\n"
		     "	blr\n"
		     "	addi	%[wrong],%[wrong],1\n"
		     "4:	mtmsrd	%[msr]\n"
		     : [wrong] "+&b" (wrong), [base] "=&b" (base), [tmp] "=&r" (tmp)
		     : [start] "b" (&test.start), [traced] "r" (msr | MSR_BE), [msr] "r" (msr)
		     : "cr0", "ctr", "lr", "memory");
	test.start = 0;
	return wrong;
}

bool __init arch_sw_branch_available(void)
{
	unsigned int i;

	guard(irqsave)();
	hard_irq_disable();
	if (step_through_branches() || test.count != ARRAY_SIZE(stops))
		return false;
	for (i = 0; i < ARRAY_SIZE(stops); i++) {
		if (test.seen[i] != stops[i] * 4)
			return false;
	}
	return true;
}
