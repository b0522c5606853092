// SPDX-License-Identifier: GPL-2.0
/*
 * The effect of an instruction that is no branch. Values are followed through
 * the few instructions that can lead to r1, r31 or LR. Any other result is
 * unknown.
 */

#include "internal.h"

/* For a value that comes from no register, or goes to none */
#define NO_REG		USTACK_NR_REGS

#define X_LOAD_STORE	0x80
#define X_UPDATE	0x20
#define X_FLOAT		0x200

#define X_MFVSRD	51
#define X_MFVSRWZ	115
#define X_MFVSRLD	307

/* Stores further than this from r1 are not to the frame or its caller's. */
#define STACK_REACH	SZ_1M

/* Opcode 31 is laid out in columns, by the low five bits of the extended opcode. */
static u32 x_form_writes(u32 insn)
{
	u32 rt = BIT(get_rt(insn)), ra = BIT(get_ra(insn));
	unsigned int xop = get_xop(insn);

	switch (xop % 32) {
	case 8 ... 11:		/* arithmetic */
	case 15:		/* isel */
	case 20:		/* load and reserve */
		return rt;
	case 19:		/* moves to and from other register files */
		if (xop == X_MFVSRD || xop == X_MFVSRWZ || xop == X_MFVSRLD)
			return ra;
		return xop & X_LOAD_STORE ? 0 : rt;
	case 21:		/* indexed loads and stores */
	case 23:
		return (xop & (X_LOAD_STORE | X_FLOAT) ? 0 : rt) |
		       (xop & X_UPDATE && xop < 768 ? ra : 0);
	case 24 ... 28:		/* shifts and logic */
		return ra;
	default:
		return 0;
	}
}

/*
 * The general registers that an instruction writes. A few that no code would
 * make an address with, such as setb and the vector extracts, are left out.
 */
u32 ustack_gprs_written(u32 insn)
{
	u32 rt = BIT(get_rt(insn)), ra = BIT(get_ra(insn));
	u32 update = get_op(insn) & 1 ? ra : 0;

	switch (get_op(insn)) {
	case 7 ... 8:		/* arithmetic with a constant */
	case 12 ... 15:
		return rt;
	case 20 ... 21:		/* rotates, and logic with a constant */
	case 23 ... 30:
		return ra;
	case OP_X:
		return x_form_writes(insn);
	case 32 ... 35:		/* loads */
	case 40 ... 43:
		return rt | update;
	case 36 ... 39:		/* stores, and floating-point loads */
	case 44 ... 45:
	case 48 ... 55:
		return update;
	case OP_LD:
		return rt | ((insn & 3) == DS_UPDATE ? ra : 0);
	case OP_STD:
		return is_stdu(insn) ? ra : 0;
	default:
		return 0;
	}
}

/* Only a stack pointer is worth a load, unless there is no other way. */
static bool operand(struct ustack *walk, struct ustack_path *path, unsigned int reg,
		    unsigned int dest, unsigned long *value)
{
	if (reg == _R1 && dest != _R1 && path->sp == SP_ADRIFT)
		return false;
	if ((path->now.unread & BIT_ULL(reg)) && dest != _R1 && !path->to_return)
		return false;
	return ustack_reg(walk, &path->now, reg, value);
}

static void set_result(struct ustack_path *path, unsigned int dest, unsigned int source,
		       unsigned long value)
{
	path_set(path, dest, value);
	if (dest == _R1 && source != _R1)
		path->sp = source == _R31 ? SP_FOLLOWED : SP_REPLACED;
}

static bool add_constant(struct ustack *walk, struct ustack_path *path, u32 insn, long constant)
{
	unsigned long base = 0;

	if (get_ra(insn) && !operand(walk, path, get_ra(insn), get_rt(insn), &base))
		return false;
	set_result(path, get_rt(insn), get_ra(insn), base + constant);
	return true;
}

static bool add_registers(struct ustack *walk, struct ustack_path *path, u32 insn, long sign)
{
	unsigned int rt = get_rt(insn), ra = get_ra(insn), rb = get_rb(insn);
	unsigned long a, b;

	if (!operand(walk, path, ra, rt, &a) || !operand(walk, path, rb, rt, &b))
		return false;
	set_result(path, rt, ra == _R1 ? ra : rb, sign * a + b);
	return true;
}

static bool move(struct ustack *walk, struct ustack_path *path, unsigned int dest,
		 unsigned int source)
{
	unsigned long value;

	if (dest != _R1 && (path->now.known & path->now.unread & BIT_ULL(source))) {
		path_set(path, dest, path->now.reg[source]);
		path->now.unread |= BIT_ULL(dest);
		return true;
	}
	if (!operand(walk, path, source, dest, &value))
		return false;
	set_result(path, dest, source, value);
	return true;
}

static bool was_stored(const struct ustack *walk, unsigned long addr)
{
	for (unsigned int i = 0; i < walk->stores.nr; i++) {
		if (walk->stores.at[i].addr == addr)
			return true;
	}
	return false;
}

static bool load_word(struct ustack *walk, struct ustack_path *path, u32 insn)
{
	unsigned int rt = get_rt(insn), ra = get_ra(insn);
	unsigned long addr = frame_sp(&path->now), value;

	/* Wherever r1 has drifted to, the back chain is there. */
	if ((ra != _R1 || ds_field(insn)) && (!ra || !operand(walk, path, ra, NO_REG, &addr)))
		return false;
	addr += ds_field(insn);
	if (rt != _R1 && !was_stored(walk, addr)) {
		path_set(path, rt, addr);
		path->now.unread |= BIT_ULL(rt);
		return true;
	}
	if (!ustack_word(walk, addr, &value))
		return false;
	set_result(path, rt, NO_REG, value);
	return true;
}

/* Is the word one that the conventions use to link frames? Most are mere data. */
static bool links_frames(const struct ustack_path *path, u32 insn)
{
	unsigned int rs = get_rs(insn);

	if (is_push(insn))
		return true;
	if (!(path->now.known & BIT_ULL(rs)))
		return false;
	return !ds_field(insn) || rs <= _R1 || rs >= _R30 ||
	       path->now.reg[rs] == path->now.reg[REG_LR];
}

static bool is_near_sp(const struct ustack_path *path, unsigned long addr)
{
	return addr - frame_sp(&path->now) + STACK_REACH < 2 * STACK_REACH;
}

static bool note_store(struct ustack *walk, struct ustack_path *path, unsigned int rs,
		       unsigned long addr)
{
	unsigned long value = 0;

	if (walk->stores.nr == MAX_STORES)
		return false;
	/* What is not known is noted as 0, which links nothing. */
	if (!(path->now.unread & BIT_ULL(rs)) || is_near_sp(path, path->now.reg[rs]))
		ustack_reg(walk, &path->now, rs, &value);
	walk->stores.at[walk->stores.nr].addr = addr;
	walk->stores.at[walk->stores.nr++].value = value;
	return true;
}

static bool store_word(struct ustack *walk, struct ustack_path *path, u32 insn)
{
	unsigned int rs = get_rs(insn), ra = get_ra(insn);
	unsigned long addr = frame_sp(&path->now);

	if (!is_push(insn) && (!ra || !operand(walk, path, ra, NO_REG, &addr))) {
		path_forget(path, ustack_gprs_written(insn));
		return true;
	}
	addr += ds_field(insn);
	if (links_frames(path, insn) && (rs == _R1 || is_near_sp(path, addr)) &&
	    !note_store(walk, path, rs, addr))
		return false;
	if (is_stdu(insn))
		path_set(path, ra, addr);
	return true;
}

/* alloca() or a large frame. If its size is not known, any will do to hold the back chain. */
static bool push_indexed(struct ustack *walk, struct ustack_path *path, u32 insn)
{
	unsigned long offset, addr;
	bool known = operand(walk, path, get_rb(insn), NO_REG, &offset);

	addr = known ? frame_sp(&path->now) + offset : frame_sp(&path->now) - STACK_REACH / 2;
	if (!note_store(walk, path, get_rs(insn), addr))
		return false;
	path_set(path, _R1, addr);
	if (!known)
		path->sp = SP_ADRIFT;
	return true;
}

/* Returns false if the result is not known. */
static bool compute(struct ustack *walk, struct ustack_path *path, u32 insn)
{
	unsigned long value;

	switch (get_op(insn)) {
	case OP_ADDI:
		return add_constant(walk, path, insn, (s16)insn);
	case OP_ADDIS:
		return add_constant(walk, path, insn, (s16)insn * 0x10000L);
	case OP_ORI:
		if (!operand(walk, path, get_rs(insn), get_ra(insn), &value))
			return insn == PPC_RAW_NOP();
		set_result(path, get_ra(insn), get_rs(insn), value | (u16)insn);
		return true;
	case OP_LD:
		return is_ld(insn) && load_word(walk, path, insn);
	case OP_X:
		if (is_mr(insn))
			return move(walk, path, get_ra(insn), get_rs(insn));
		if (is_mflr(insn))
			return move(walk, path, get_rt(insn), REG_LR);
		if (is_x(insn, X_ADD) || is_x(insn, X_SUBF))
			return add_registers(walk, path, insn, is_x(insn, X_ADD) ? 1 : -1);
		return false;
	default:
		return false;
	}
}

/* Does the instruction leave r1 near where it was, as rounding it or popping arguments does? */
static bool adjusts_sp(u32 insn)
{
	if (is_x(insn, X_ADD) || is_x(insn, X_SUBF))
		return get_ra(insn) == _R1 || get_rb(insn) == _R1;
	return get_op(insn) != OP_LD && get_rt(insn) == _R1 && get_ra(insn) == _R1;
}

/* Returns false if the path can be followed no further. */
bool ustack_execute(struct ustack *walk, struct ustack_path *path, u32 insn)
{
	u32 written;

	if (is_std(insn) || is_stdu(insn))
		return store_word(walk, path, insn);
	if (is_push(insn))
		return push_indexed(walk, path, insn);
	if (is_mtlr(insn) || is_mtctr(insn)) {
		unsigned int dest = is_mtlr(insn) ? REG_LR : REG_CTR;

		if (!move(walk, path, dest, get_rs(insn)))
			path_forget(path, BIT_ULL(dest));
		return true;
	}
	written = ustack_gprs_written(insn);
	if (!written || compute(walk, path, insn))
		return true;

	path_forget(path, written & ~BIT(_R1));
	if (!(written & BIT(_R1)))
		return true;
	path->sp = SP_ADRIFT;
	return adjusts_sp(insn);
}
