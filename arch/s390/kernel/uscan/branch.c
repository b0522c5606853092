// SPDX-License-Identifier: GPL-2.0
/*
 * Where control goes after an instruction.
 */

#include <linux/compiler.h>

#include "insn.h"

#define NR_EXIT			1
#define NR_SIGRETURN		119
#define NR_RT_SIGRETURN		173
#define NR_EXIT_GROUP		248

static struct uinsn_branch indirect(unsigned int gpr, unsigned int mask)
{
	return (struct uinsn_branch){ .flow = mask ? UINSN_INDIRECT : UINSN_NEXT, .gpr = gpr,
				      .always = mask == UINSN_ALWAYS };
}

/* The register that makes up an RX operand by itself, or 0 */
static unsigned int sole_register(u64 bits)
{
	unsigned int index = uinsn_field(bits, 12), base = uinsn_field(bits, 16);

	return (index && base) || uinsn_disp12(bits) ? 0 : index | base;
}

static bool system_call_returns(u64 bits)
{
	u8 nr = bits >> 48;

	return nr != NR_EXIT && nr != NR_EXIT_GROUP && nr != NR_SIGRETURN && nr != NR_RT_SIGRETURN;
}

void uinsn_branch(struct uinsn_branch *branch, unsigned int op, u64 bits)
{
	static const struct uinsn_branch next = { .flow = UINSN_NEXT };
	static const struct uinsn_branch call = { .flow = UINSN_CALL };
	static const struct uinsn_branch nowhere = { .flow = UINSN_NOWHERE, .always = true };
	const unsigned int sometimes = 1, r1 = uinsn_field(bits, 8), r2 = uinsn_field(bits, 12);

	switch (uinsn_kind(op)) {
	case UINSN_BRC:
		*branch = uinsn_direct(uinsn_imm16(bits), r1);
		break;
	case UINSN_BRCL:
		*branch = uinsn_direct(uinsn_imm32(bits), r1);
		break;
	case UINSN_COND_REL:
		*branch = uinsn_direct(uinsn_imm16(bits), sometimes);
		break;
	case UINSN_BRCTH:
		*branch = uinsn_direct(uinsn_imm32(bits), sometimes);
		break;
	case UINSN_BRAS:
		/* With another register, it jumps over a literal pool. */
		*branch = r1 == 14 ? call : uinsn_direct(uinsn_imm16(bits), UINSN_ALWAYS);
		break;
	case UINSN_BRASL:
		/* With %r0, it enters a hook such as __fentry__, which changes nothing. */
		*branch = r1 == 14 ? call :
			  r1 ? uinsn_direct(uinsn_imm32(bits), UINSN_ALWAYS) : next;
		break;
	case UINSN_BASR:
		*branch = !r2 ? next : r1 == 14 ? call : nowhere;
		break;
	case UINSN_BAS:
		*branch = r1 == 14 ? call : nowhere;
		break;
	case UINSN_BCR:
		*branch = r2 ? indirect(r2, r1) : next;
		break;
	case UINSN_BC:
		*branch = indirect(sole_register(bits), r1);
		break;
	case UINSN_BIC:
		*branch = indirect(0, r1);
		break;
	case UINSN_COND_BASE:
		*branch = indirect(uinsn_disp12(bits) ? 0 : uinsn_field(bits, 16), sometimes);
		break;
	case UINSN_EXRL:
		*branch = (struct uinsn_branch){ .flow = UINSN_EXECUTE,
						 .distance = 2 * uinsn_imm32(bits) };
		break;
	case UINSN_SVC:
		*branch = system_call_returns(bits) ? next : nowhere;
		break;
	case UINSN_UNKNOWN:
		*branch = nowhere;
		break;
	default:
		*branch = next;
	}
}
