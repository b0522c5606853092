// SPDX-License-Identifier: GPL-2.0
/* The call before a return address, for the software branch stack's call-stack mode */

#include <linux/perf_event.h>
#include <asm/sw_branch.h>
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
