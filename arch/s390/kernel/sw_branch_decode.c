// SPDX-License-Identifier: GPL-2.0
/*
 * Decoding of user-space branch instructions, for the software branch stack
 */

#include <linux/perf_event.h>
#include <linux/uaccess.h>
#include <linux/unaligned.h>
#include <linux/user_peek.h>
#include <asm/dis.h>
#include <asm/sw_branch.h>
#include <asm/unistd.h>
#include "call_site.h"

#define MAX_INSN_SIZE	6
#define MASK_ALWAYS	15
#define RETURN_REG	14
#define OPCODE_SVC	0x0a

/* The two register or mask fields in the second byte */
#define FIELD1(insn)	((insn)[1] >> 4)
#define FIELD2(insn)	((insn)[1] & 15)

static __always_inline bool read_insn(u8 *insn, unsigned long addr)
{
	unsigned long left = __copy_from_user_inatomic(insn, (void __user *)addr, MAX_INSN_SIZE);

	/* A short instruction may be the last in its page. */
	return likely(!left) || MAX_INSN_SIZE - left >= insn_length(insn[0]);
}

static unsigned long long_target(const u8 *insn, unsigned long addr)
{
	return addr + 2L * (s32)get_unaligned_be32(insn + 2);
}

static unsigned long address_part(const struct pt_regs *regs, unsigned int reg)
{
	return reg ? regs->gprs[reg] : 0;
}

/* If @insn is EX or EXRL, replace it with the instruction that it ran. */
static bool resolve_execute(u8 *insn, const struct pt_regs *regs, unsigned long addr)
{
	u8 modifier;

	if (insn[0] == 0x44)
		addr = address_part(regs, FIELD2(insn)) + address_part(regs, insn[2] >> 4) +
		       (get_unaligned_be16(insn + 2) & 0xfff);
	else if (insn[0] == 0xc6 && FIELD2(insn) == 0)
		addr = long_target(insn, addr);
	else
		return true;

	modifier = address_part(regs, FIELD1(insn));
	if (!read_insn(insn, addr))
		return false;
	insn[1] |= modifier;
	return true;
}

static unsigned int by_mask(const u8 *insn, unsigned int always, unsigned int sometimes)
{
	return FIELD1(insn) == MASK_ALWAYS ? always : sometimes;
}

static unsigned int classify(const u8 *insn)
{
	switch (insn[0]) {
	case 0x07:				/* BCR */
		if (FIELD2(insn) == RETURN_REG)
			return by_mask(insn, PERF_BR_RET, PERF_BR_COND_RET);
		fallthrough;
	case 0x47:				/* BC */
		return by_mask(insn, PERF_BR_IND, PERF_BR_COND);
	case 0x0b:				/* BSM */
		return PERF_BR_IND;
	case 0x05: case 0x0c: case 0x0d:	/* BALR, BASSM, BASR */
	case 0x45: case 0x4d:			/* BAL, BAS */
		return PERF_BR_IND_CALL;
	case 0x06: case 0x46:			/* BCTR, BCT */
	case 0x84 ... 0x87:			/* BRXH, BRXLE, BXH, BXLE */
		return PERF_BR_COND;
	case 0xa7:
		if (FIELD2(insn) == 6 || FIELD2(insn) == 7)	/* BRCT, BRCTG */
			return PERF_BR_COND;
		fallthrough;
	case 0xc0:
		if (FIELD2(insn) == 4)		/* BRC, BRCL */
			return by_mask(insn, PERF_BR_UNCOND, PERF_BR_COND);
		if (FIELD2(insn) == 5)		/* BRAS, BRASL */
			return PERF_BR_CALL;
		break;
	case 0xb9:
		if (insn[1] == 0x46)		/* BCTGR */
			return PERF_BR_COND;
		break;
	case 0xcc:
		if (FIELD2(insn) == 6)		/* BRCTH */
			return PERF_BR_COND;
		break;
	case 0xe3:
		if (insn[5] == 0x46)		/* BCTG */
			return PERF_BR_COND;
		if (insn[5] == 0x47)		/* BIC */
			return by_mask(insn, PERF_BR_IND, PERF_BR_COND);
		break;
	case 0xeb:
		if (insn[5] == 0x44 || insn[5] == 0x45)		/* BXHG, BXLEG */
			return PERF_BR_COND;
		break;
	case 0xec:
		switch (insn[5]) {
		case 0x44: case 0x45:		/* BRXHG, BRXLG */
		case 0x64: case 0x65:		/* compare and branch relative */
		case 0x76: case 0x77:
		case 0x7c ... 0x7f:
			return PERF_BR_COND;
		case 0xe4: case 0xe5:		/* compare and branch */
		case 0xf6: case 0xf7:
		case 0xfc ... 0xff:
			if (get_unaligned_be16(insn + 2) == RETURN_REG << 12)
				return PERF_BR_COND_RET;
			return PERF_BR_COND;
		}
		break;
	}
	return PERF_BR_UNKNOWN;
}

/* The PERF_BR_* type of the branch at @addr, which has just been taken */
unsigned int sw_branch_type(const struct pt_regs *regs, unsigned long addr)
{
	u8 insn[MAX_INSN_SIZE] = {};
	bool known;

	pagefault_disable();
	known = read_insn(insn, addr) && resolve_execute(insn, regs, addr);
	pagefault_enable();
	return known ? classify(insn) : PERF_BR_UNKNOWN;
}

static bool read_code(void *code, unsigned long addr, size_t size)
{
	return !__copy_from_user_inatomic(code, (void __user *)addr, size) ||
	       user_peek(code, addr, size, false);
}

static bool is_sigreturn_at(unsigned long addr)
{
	u8 insn[2];

	return read_code(insn, addr, sizeof(insn)) && insn[0] == OPCODE_SVC &&
	       (insn[1] == __NR_rt_sigreturn || insn[1] == __NR_sigreturn);
}

bool arch_sw_branch_is_sigreturn(unsigned long ip)
{
	return is_sigreturn_at(ip) || is_sigreturn_at(ip - 2);
}

bool arch_sw_branch_call_site(unsigned long ret, struct perf_branch_entry *call)
{
	unsigned long addr = ret - CALL_SITE_SIZE;
	u8 code[CALL_SITE_SIZE];
	struct call_site site;

	if (!read_code(code, addr, sizeof(code)))
		return false;
	if (!call_site_decode(&site, code, ret) || !site.from)
		return false;

	call->from = site.from;
	call->to = site.to;
	call->type = site.to ? PERF_BR_CALL : PERF_BR_IND_CALL;
	return true;
}
