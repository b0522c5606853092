// SPDX-License-Identifier: GPL-2.0
/* The code at a return address, for the software branch stack's call-stack mode */

#include <linux/perf_event.h>
#include <linux/user_peek.h>
#include <asm/sw_branch.h>
#include <asm/unistd.h>
#include <asm/ustack.h>

#include "sw_branch.h"

bool arch_sw_branch_call_site(unsigned long ret, struct perf_branch_entry *call)
{
	u32 insn;

	if (!ustack_call_before(ret, &insn))
		return false;

	call->from = ret - sizeof(insn);
	call->type = sw_branch_type(insn);
	if (is_direct_branch(insn))
		call->to = direct_target(insn, call->from);
	return true;
}

/* A trampoline is "bctrl; addi r1,r1,N; li r0,__NR_rt_sigreturn; sc", and @ip can follow it. */
bool arch_sw_branch_is_sigreturn(unsigned long ip)
{
	unsigned long addr = ip - 2 * sizeof(u32);
	u32 code[6];

	if (copy_from_user_nofault(code, (void __user *)addr, sizeof(code)) &&
	    !user_peek(code, addr, sizeof(code), false))
		return false;

	for (int i = 0; i < ARRAY_SIZE(code) - 1; i++) {
		if (code[i] == PPC_RAW_LI(0, __NR_rt_sigreturn) && code[i + 1] == PPC_RAW_SC())
			return true;
	}
	return false;
}
