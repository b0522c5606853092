// SPDX-License-Identifier: GPL-2.0
/*
 * As much of s390's and powerpc's instructions as it takes to walk through code:
 * how long each is, and whether it always branches. This works on any host.
 */
#include "insn-outline.h"

#include <string.h>
#include <sys/utsname.h>

#include <linux/kernel.h>
#include <linux/string.h>

#include "dump-insn.h"
#include "env.h"

enum {
	S390_BALR	= 0x05,
	S390_BCR	= 0x07,
	S390_BASR	= 0x0d,
	S390_BAL	= 0x45,
	S390_BC		= 0x47,
	S390_BAS	= 0x4d,
	S390_RI		= 0xa7,
	S390_RIL	= 0xc0,
	S390_RXY	= 0xe3,

	/* The rest of the opcode, in the RI and RIL formats and in RXY */
	S390_RI_BRC	= 0x4,
	S390_RI_BRAS	= 0x5,
	S390_RXY_BIC	= 0x47,

	S390_MASK_ALWAYS = 0xf,
};

enum {
	PPC_PREFIX	= 1,
	PPC_BC		= 16,
	PPC_B		= 18,
	PPC_XL		= 19,

	/* The extended opcode, in the XL form */
	PPC_XL_BCLR	= 16,
	PPC_XL_BCCTR	= 528,
	PPC_XL_BCTAR	= 560,

	/* The bits of the BO field that ignore the condition and the count */
	PPC_BO_ALWAYS	= 0x14,
};

static int s390_length(const u8 *buf)
{
	static const int lengths[] = { 2, 4, 4, 6 };

	return lengths[buf[0] >> 6];
}

static bool s390_always_branches(const u8 *buf)
{
	bool always = buf[1] >> 4 == S390_MASK_ALWAYS;
	/* A register, of which 0 means not to branch, or the rest of the opcode */
	u8 low = buf[1] & 0xf;

	switch (buf[0]) {
	case S390_BALR:
	case S390_BASR:
		return low != 0;
	case S390_BCR:
		return always && low != 0;
	case S390_BAL:
	case S390_BAS:
		return true;
	case S390_BC:
		return always;
	case S390_RI:
	case S390_RIL:
		return low == S390_RI_BRAS || (low == S390_RI_BRC && always);
	case S390_RXY:
		return buf[5] == S390_RXY_BIC && always;
	default:
		return false;
	}
}

static u32 ppc_word(enum insn_outline_isa isa, const u8 *buf)
{
	u32 word = 0;

	for (int i = 0; i < 4; i++)
		word = word << 8 | buf[isa == INSN_OUTLINE_PPC_BE ? i : 3 - i];
	return word;
}

static bool ppc_always_branches(u32 word)
{
	bool always = (word >> 21 & PPC_BO_ALWAYS) == PPC_BO_ALWAYS;
	u32 extended = word >> 1 & 0x3ff;

	switch (word >> 26) {
	case PPC_B:
		return true;
	case PPC_BC:
		return always;
	case PPC_XL:
		return always && (extended == PPC_XL_BCLR || extended == PPC_XL_BCCTR ||
				  extended == PPC_XL_BCTAR);
	default:
		return false;
	}
}

/* The kernel's name for the machine tells the byte order, which perf_env__arch() drops. */
enum insn_outline_isa insn_outline__isa(const struct perf_env *env)
{
	const char *name = env ? env->arch : NULL;
	struct utsname host;

	if (!name)
		name = uname(&host) ? "" : host.machine;

	if (strstarts(name, "s390"))
		return INSN_OUTLINE_S390;
	if (strstarts(name, "ppc"))
		return strstr(name, "le") ? INSN_OUTLINE_PPC_LE : INSN_OUTLINE_PPC_BE;
	return INSN_OUTLINE_NONE;
}

/* Returns 0 for another architecture, or if @buf does not hold a whole instruction. */
int insn_outline__length(enum insn_outline_isa isa, const u8 *buf, int len)
{
	int length = 0;

	if (isa == INSN_OUTLINE_S390 && len >= 2)
		length = s390_length(buf);
	else if ((isa == INSN_OUTLINE_PPC_BE || isa == INSN_OUTLINE_PPC_LE) && len >= 4)
		length = ppc_word(isa, buf) >> 26 == PPC_PREFIX ? 8 : 4;

	return length <= len ? length : 0;
}

/* dump_insn(), for the architecture that @x names */
const char *perf_insn__dump(struct perf_insn *x, u64 ip, u8 *buf, int len, int *lenp)
{
	int length, n;

	if (x->isa == INSN_OUTLINE_NONE)
		return dump_insn(x, ip, buf, len, lenp);

	length = insn_outline__length(x->isa, buf, len);
	if (!length)
		return "<bad>";
	if (lenp)
		*lenp = length;

	n = scnprintf(x->out, sizeof(x->out), "insn: ");
	for (int i = 0; i < length; i++)
		n += scnprintf(x->out + n, sizeof(x->out) - n, "%02x ", buf[i]);
	return x->out;
}

/* Is it certain that the code does not run on past this instruction? */
bool perf_insn__always_branches(struct perf_insn *x, const u8 *buf, int len)
{
	if (x->isa == INSN_OUTLINE_NONE)
		return arch_is_uncond_branch(buf, len, x->is64bit);

	if (!insn_outline__length(x->isa, buf, len))
		return true;
	if (x->isa == INSN_OUTLINE_S390)
		return s390_always_branches(buf);
	return ppc_always_branches(ppc_word(x->isa, buf));
}
