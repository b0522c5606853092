// SPDX-License-Identifier: GPL-2.0
/*
 * Boot-time test of PER successful-branching events
 *
 * An emulator that gets them wrong does more than spoil a profile: QEMU 7.2
 * loses the branch itself. So step through a few before trusting them with a
 * user's program.
 */

#include <linux/irqflags.h>
#include <linux/kprobes.h>
#include <linux/minmax.h>
#include <linux/string.h>
#include <asm/lowcore.h>
#include <asm/ptrace.h>
#include <asm/sw_branch.h>

/*
 * Each branch that is to be taken skips one instruction, which counts
 * the times that it was not. All go forward, so that the code ends whatever
 * happens to them.
 */
#define SKIPPED		"	agr	%[wrong],%[one]\n"
#define SKIPPED_SIZE	4

/* The sizes of the taken branches below */
static const u8 branch_sizes[] __initconst = { 4, 6, 6, 2, 4, 6 };

static struct {
	unsigned long start, end;
	unsigned int count;
	struct {
		unsigned long from, to;
	} seen[ARRAY_SIZE(branch_sizes)];
} test;

bool sw_branch_selftest_event(struct pt_regs *regs)
{
	unsigned long from = get_lowcore()->per_address;

	/* Not the address reported, which is what is being tested */
	if (!test.start || regs->psw.addr < test.start || regs->psw.addr > test.end)
		return false;

	if (test.count < ARRAY_SIZE(test.seen)) {
		test.seen[test.count].from = from;
		test.seen[test.count].to = regs->psw.addr;
	} else {
		regs->psw.mask &= ~PSW_MASK_PER;
	}
	test.count++;
	return true;
}
NOKPROBE_SYMBOL(sw_branch_selftest_event);

static unsigned long __init step_through_branches(void)
{
	unsigned long wrong = 0, tmp;
	u8 mask;

	asm volatile("	larl	%[tmp],0f\n"
		     "	stg	%[tmp],%[start]\n"
		     "	larl	%[tmp],8f\n"
		     "	stg	%[tmp],%[end]\n"
		     "	stosm	%[mask],%[per]\n"
		     "0:	j	1f\n"
		     SKIPPED
		     "1:	jg	2f\n"
		     SKIPPED
		     "2:	brasl	%[tmp],3f\n"
		     SKIPPED
		     "3:	larl	%[tmp],4f\n"
		     "	br	%[tmp]\n"
		     SKIPPED
		     "4:	lghi	%[tmp],2\n"
		     "	brctg	%[tmp],5f\n"
		     SKIPPED
		     "5:	cgij	%[one],1,8,6f\n"
		     SKIPPED
		     "6:	cgij	%[one],0,8,7f\n"	/* not taken */
		     "7:	stnsm	%[mask],255 - %[per]\n"
		     "8:\n"
		     : [wrong] "+&d" (wrong), [tmp] "=&a" (tmp), [mask] "=Q" (mask),
		       [start] "=T" (test.start), [end] "=T" (test.end)
		     : [one] "d" (1UL), [per] "i" (PSW_MASK_PER >> 56)
		     : "cc", "memory");
	test.start = 0;
	return wrong;
}

bool __init arch_sw_branch_available(void)
{
	unsigned int i;

	guard(irqsave)();
	sw_branch_load_per_controls();
	if (step_through_branches() || test.count != ARRAY_SIZE(branch_sizes))
		return false;
	for (i = 0; i < ARRAY_SIZE(branch_sizes); i++) {
		if (test.seen[i].to - test.seen[i].from != branch_sizes[i] + SKIPPED_SIZE)
			return false;
	}
	return true;
}
