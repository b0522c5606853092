// SPDX-License-Identifier: GPL-2.0
/*
 * How a burst gets past an instruction that the look-ahead has no row for, or whose
 * operand it may not read
 */

#include <linux/perf_sw_branch_leg.h>
#include <asm/insn.h>

#define ESCAPE		0x0f
#define XBEGIN_MODRM	0xf8

static struct leg_obstacle way(enum leg_way way, unsigned int type)
{
	return (struct leg_obstacle){ .way = way, .type = type };
}

#define NO_WAY		way(LEG_NO_WAY, PERF_BR_UNKNOWN)
#define PASS		way(LEG_PASS, PERF_BR_UNKNOWN)
#define STEP(type)	way(LEG_STEP, PERF_BR_##type)

static struct leg_obstacle examine_one_byte(u8 opcode, u8 modrm)
{
	switch (opcode) {
	case 0x70 ... 0x7f:	/* jcc */
	case 0xe0 ... 0xe3:	/* loop, jrcxz */
		return STEP(COND);
	case 0xc2 ... 0xc3:
		return STEP(RET);
	case 0xe8:
		return STEP(CALL);
	case 0xe9:
	case 0xeb:
		return STEP(UNCOND);
	case 0xff:
		switch (X86_MODRM_REG(modrm)) {
		case 2:
			return STEP(IND_CALL);
		case 4:
			return STEP(IND);
		case 3:
		case 5:		/* far */
			return NO_WAY;
		}
		return PASS;
	case 0x8e:		/* after a move to SS, a breakpoint does not strike */
	case 0xca ... 0xcf:	/* far returns and software interrupts */
	case 0xf1:		/* int1 */
		return NO_WAY;
	case 0x8f:		/* an XOP prefix, if the decoder took it for a pop */
		return X86_MODRM_REG(modrm) ? NO_WAY : PASS;
	case 0xc6 ... 0xc7:	/* a trap would abort a transaction */
		return modrm == XBEGIN_MODRM ? NO_WAY : PASS;
	}
	return PASS;
}

static struct leg_obstacle examine_two_bytes(u8 opcode, u8 modrm)
{
	switch (opcode) {
	case 0x80 ... 0x8f:
		return STEP(COND);
	case 0x01:
		/* Others of this group enter an enclave, or return from a user interrupt. */
		switch (modrm) {
		case 0xd0:	/* xgetbv */
		case 0xee:	/* rdpkru */
		case 0xef:	/* wrpkru */
		case 0xf9:	/* rdtscp */
			return PASS;
		}
		return NO_WAY;
	case 0x34:		/* sysenter */
		return NO_WAY;
	}
	return PASS;
}

struct leg_obstacle arch_leg_examine(struct look_ahead *la)
{
	unsigned int size = MAX_INSN_SIZE;
	const u8 *code = look_ahead_fetch(la, &size);
	struct leg_obstacle obstacle;
	struct insn insn;

	/* APX has a branch of its own, and moves the escape into its prefix. */
	if (!size || insn_decode(&insn, code, size, INSN_MODE_64) || insn_is_rex2(&insn))
		return NO_WAY;

	if (insn.vex_prefix.nbytes)
		obstacle = PASS;
	else if (insn.opcode.bytes[0] == ESCAPE)
		obstacle = examine_two_bytes(insn.opcode.bytes[1], insn.modrm.value);
	else
		obstacle = examine_one_byte(insn.opcode.bytes[0], insn.modrm.value);
	/* Intel and AMD differ on the length and the target of such a branch. */
	if (obstacle.way == LEG_STEP && insn.opnd_bytes == 2)
		return NO_WAY;
	obstacle.next = la->ip + insn.length;
	return obstacle;
}
