// SPDX-License-Identifier: GPL-2.0
/*
 * Loads, stores and atomics
 *
 * An atomic is computed like any other access, since the leg is only ever given
 * memory that nothing else can change. The forms whose results the architecture
 * leaves unpredictable are refused.
 */

#include <linux/minmax.h>

#include "internal.h"

#define IS_VECTOR	BIT(26)
#define IS_LOAD		BIT(22)

#define FIRST_CALLEE_SAVED	19

/* As both the single and the paired forms encode it. An even mode is a plain offset. */
enum indexing { OFFSET, POST_INDEX, PRE_INDEX = 3 };

/**
 * struct transfer - what an instruction does with each of its registers
 * @size:	the bytes in memory
 * @signed_to:	the size of the register, if a load extends the sign
 * @load:	it is a load
 * @vector:	of a vector register
 * @saved:	it restores a register that a function has saved
 */
struct transfer {
	unsigned int size;
	unsigned int signed_to;
	bool load;
	bool vector;
	bool saved;
};

static unsigned int access_size(u32 insn)
{
	return BIT(field(insn, 31, 30));
}

static struct look_ahead_value base_of(struct look_ahead *la, u32 insn)
{
	return address_in(la, la->reg[RN(insn)]);
}

static void forget_memory(struct look_ahead *la, struct look_ahead_value addr, unsigned int size)
{
	for (unsigned int at = 0; at < size; at += 8)
		store(la, offset_by(addr, at), min(size - at, 8U), LOOK_AHEAD_UNKNOWN);
}

static void transfer_vector(struct look_ahead *la, const struct transfer *how, unsigned int nr,
			    struct look_ahead_value addr)
{
	struct look_ahead_value *word = vector(la, nr)->word, high = offset_by(addr, 8);

	if (how->load) {
		word[0] = load(la, addr, min(how->size, 8U));
		word[1] = how->size > 8 ? load(la, high, 8) : look_ahead_known(0);
	} else {
		store(la, addr, min(how->size, 8U), word[0]);
		if (how->size > 8)
			store(la, high, 8, word[1]);
	}
}

static void transfer(struct look_ahead *la, const struct transfer *how, unsigned int nr,
		     struct look_ahead_value addr)
{
	if (how->vector)
		transfer_vector(la, how, nr, addr);
	else if (!how->load)
		store(la, addr, how->size, read_reg(la, nr, 8));
	else if (how->saved)
		write_reg(la, nr, 8, look_ahead_load_saved(la, address_in(la, addr)));
	else if (how->signed_to)
		write_reg(la, nr, how->signed_to,
			  extended(load(la, addr, how->size), 8 * how->size, true));
	else
		write_reg(la, nr, 8, load(la, addr, how->size));
}

/* Decode the size, V and opc fields of the forms with one register. */
static bool decode_single(u32 insn, struct transfer *how)
{
	unsigned int size = access_size(insn);

	*how = (struct transfer){
		.size	= size,
		.load	= insn & IS_LOAD,
		.vector	= insn & IS_VECTOR,
	};
	if (!(insn & BIT(23)))
		return true;
	if (how->vector) {
		how->size = 16;
		return size == 1;
	}
	how->signed_to = insn & BIT(22) ? 4 : 8;
	how->load = true;
	return size < how->signed_to;
}

static bool may_restore(u32 insn, const struct transfer *how, unsigned int nr)
{
	return RN(insn) == ARM64_LA_SP && how->size == 8 && nr >= FIRST_CALLEE_SAVED &&
	       nr <= ARM64_LA_LR;
}

static bool clashes_with_base(u32 insn, const struct transfer *how, unsigned int nr)
{
	return !how->vector && nr == RN(insn) && nr != ZERO_REG;
}

/* Returns the address, and writes the base register back. */
static struct look_ahead_value indexed(struct look_ahead *la, u32 insn, enum indexing mode,
				       struct look_ahead_value offset)
{
	struct look_ahead_value base = base_of(la, insn);

	if (mode & 1)
		la->reg[RN(insn)] = sum(la->reg[RN(insn)], offset);
	return mode == POST_INDEX ? base : sum(base, offset);
}

static bool single(struct look_ahead *la, u32 insn, struct transfer *how, enum indexing mode,
		   s64 offset)
{
	if (mode & 1 && clashes_with_base(insn, how, RD(insn)))
		return false;
	/* Any other load of one register may be of a variable that another thread sets. */
	how->saved = may_restore(insn, how, RD(insn)) &&
		     (mode == POST_INDEX || RD(insn) == ARM64_LA_LR);
	transfer(la, how, RD(insn), indexed(la, insn, mode, look_ahead_known(offset)));
	return true;
}

static bool scaled_offset(struct look_ahead *la, u32 insn)
{
	struct transfer how;

	return decode_single(insn, &how) &&
	       single(la, insn, &how, OFFSET, field(insn, 21, 10) * how.size);
}

static bool unscaled_offset(struct look_ahead *la, u32 insn)
{
	struct transfer how;

	return decode_single(insn, &how) &&
	       single(la, insn, &how, field(insn, 11, 10), signed_field(insn, 20, 12));
}

static bool register_offset(struct look_ahead *la, u32 insn)
{
	struct look_ahead_value offset = arm64_la_extended_reg(la, insn);
	struct transfer how;

	if (!decode_single(insn, &how))
		return false;
	if (insn & BIT(12))
		offset = shift_left(offset, __ffs(how.size));
	/* The base may be no address, so nothing can be assumed about its signature. */
	transfer(la, &how, RD(insn), sum(la->reg[RN(insn)], offset));
	return true;
}

/* Decode the opc and V fields of a pair or a literal, but for the odd one that extends a sign. */
static struct transfer decode_wide(u32 insn, unsigned int general_size)
{
	return (struct transfer){
		.size	= insn & IS_VECTOR ? 4 * access_size(insn) : general_size,
		.vector	= insn & IS_VECTOR,
	};
}

static bool literal(struct look_ahead *la, u32 insn)
{
	struct transfer how = decode_wide(insn, insn & BIT(30) ? 8 : 4);

	if (field(insn, 31, 30) == 3)
		return false;
	how.load = true;
	how.signed_to = insn & BIT(31) ? 8 : 0;
	transfer(la, &how, RD(insn),
		 look_ahead_known(la->ip + signed_field(insn, 23, 5) * INSN_SIZE));
	return true;
}

static bool pair(struct look_ahead *la, u32 insn)
{
	struct transfer how = decode_wide(insn, size_of(insn));
	enum indexing mode = field(insn, 24, 23);
	struct look_ahead_value addr;

	how.load = insn & IS_LOAD;
	how.signed_to = insn & BIT(30) ? 8 : 0;
	how.saved = may_restore(insn, &how, RD(insn)) && may_restore(insn, &how, RA(insn));
	if (how.load && RD(insn) == RA(insn))
		return false;
	if (mode & 1 &&
	    (clashes_with_base(insn, &how, RD(insn)) || clashes_with_base(insn, &how, RA(insn))))
		return false;

	addr = indexed(la, insn, mode, look_ahead_known(signed_field(insn, 21, 15) * how.size));
	transfer(la, &how, RD(insn), addr);
	transfer(la, &how, RA(insn), offset_by(addr, how.size));
	return true;
}

static bool load_acquire(struct look_ahead *la, u32 insn)
{
	write_reg(la, RD(insn), 8, load(la, base_of(la, insn), access_size(insn)));
	return true;
}

static bool store_release(struct look_ahead *la, u32 insn)
{
	store(la, base_of(la, insn), access_size(insn), read_reg(la, RD(insn), 8));
	return true;
}

static bool load_exclusive(struct look_ahead *la, u32 insn)
{
	struct look_ahead_value addr = base_of(la, insn);
	unsigned int size = access_size(insn);
	bool is_pair = insn & BIT(21);

	if (is_pair && RD(insn) == RA(insn))
		return false;
	look_ahead_keep_stop(la);
	write_reg(la, RD(insn), 8, load(la, addr, size));
	if (is_pair)
		write_reg(la, RA(insn), 8, load(la, offset_by(addr, size), size));
	la->atomic = true;
	leg_of(la)->exclusive = 0;
	return true;
}

/*
 * Nothing can tell whether the store will succeed, so the leg ends at the branch on
 * its status, and a retry is recorded only once it has been seen to be needed.
 *
 * A leg starts with a return from an exception, which clears the monitor. So a
 * store whose load was not in the leg will fail because of the tick or the stop,
 * and that retry is not the program's own. arch_leg_examine() leaps over it.
 */
static bool store_exclusive(struct look_ahead *la, u32 insn)
{
	if (!la->atomic)
		return false;
	forget_memory(la, base_of(la, insn), access_size(insn) << field(insn, 21, 21));
	forget_reg(la, RM(insn));
	la->atomic = false;
	return true;
}

static bool compare_and_swap(struct look_ahead *la, u32 insn)
{
	unsigned int size = access_size(insn);
	struct look_ahead_value addr = base_of(la, insn), old = load(la, addr, size);
	enum answer equal = is_zero(arm64_la_logic(LOGIC_EOR, old, read_reg(la, RM(insn), size)));

	if (equal == YES)
		store(la, addr, size, read_reg(la, RD(insn), 8));
	else if (equal == UNSURE)
		forget_memory(la, addr, size);
	write_reg(la, RM(insn), 8, old);
	return true;
}

static bool compare_and_swap_pair(struct look_ahead *la, u32 insn)
{
	forget_memory(la, base_of(la, insn), insn & BIT(30) ? 16 : 8);
	forget_reg(la, RM(insn));
	forget_reg(la, RM(insn) + 1);
	return true;
}

static bool atomic_op(struct look_ahead *la, u32 insn)
{
	enum { LDADD, LDCLR, LDEOR, LDSET, SWP = 8 };
	unsigned int size = access_size(insn);
	struct look_ahead_value addr = base_of(la, insn), old = load(la, addr, size);
	struct look_ahead_value value = read_reg(la, RM(insn), size);

	switch (field(insn, 15, 12)) {
	case LDADD:
		value = sum(old, value);
		break;
	case LDCLR:
		value = arm64_la_logic(LOGIC_AND, old, inverted(value));
		break;
	case LDEOR:
		value = arm64_la_logic(LOGIC_EOR, old, value);
		break;
	case LDSET:
		value = arm64_la_logic(LOGIC_ORR, old, value);
		break;
	case SWP:
		break;
	default:
		value = LOOK_AHEAD_UNKNOWN;
	}
	store(la, addr, size, value);
	write_reg(la, RD(insn), 8, old);
	return true;
}

/* Returns the address of a structure of @size bytes, and writes the base register back. */
static struct look_ahead_value structure_at(struct look_ahead *la, u32 insn, unsigned int size)
{
	if (!(insn & BIT(23)))
		return base_of(la, insn);
	return indexed(la, insn, POST_INDEX,
		       RM(insn) == ZERO_REG ? look_ahead_known(size) : la->reg[RM(insn)]);
}

static void forget_structure(struct look_ahead *la, u32 insn, unsigned int regs, unsigned int size)
{
	struct look_ahead_value addr = structure_at(la, insn, regs * size);

	if (insn & IS_LOAD)
		forget_vectors(la, RD(insn), regs);
	else
		forget_memory(la, addr, regs * size);
}

static bool multiple_structures(struct look_ahead *la, u32 insn)
{
	static const u8 registers[16] = {
		[0x0] = 4, [0x4] = 3, [0x8] = 2,		/* interleaved */
		[0x2] = 4, [0x6] = 3, [0xa] = 2, [0x7] = 1,	/* ld1 and st1 */
	};
	struct transfer how = { .size = insn & BIT(30) ? 16 : 8, .load = insn & IS_LOAD };
	unsigned int regs = registers[field(insn, 15, 12)];
	struct look_ahead_value addr;

	if (!regs)
		return false;
	if (!(insn & BIT(13))) {
		forget_structure(la, insn, regs, how.size);
		return true;
	}
	addr = structure_at(la, insn, regs * how.size);
	for (unsigned int i = 0; i < regs; i++)
		transfer_vector(la, &how, RD(insn) + i, offset_by(addr, i * how.size));
	return true;
}

static bool single_structure(struct look_ahead *la, u32 insn)
{
	unsigned int regs = (field(insn, 13, 13) << 1 | field(insn, 21, 21)) + 1;
	unsigned int scale = field(insn, 15, 14);

	if (scale == 3)		/* a load that replicates */
		scale = field(insn, 11, 10);
	else if (scale == 2)
		scale += field(insn, 10, 10);
	forget_structure(la, insn, regs, BIT(scale));
	return true;
}

/*
 * A copy or a set is a prologue, a main part and an epilogue. What the registers hold
 * in between depends on the CPU, and the kernel may send the task back to the first
 * part. So whichever parts are left count as one instruction.
 */
static bool copy_or_set(struct look_ahead *la, u32 insn)
{
	unsigned int shift = field(insn, 23, 22) == 3 ? 14 : 22;
	unsigned int part = field(insn, shift + 1, shift), more;
	u32 next;

	if (part == 3)
		return false;
	for (more = 0; part + more < 2; more++) {
		if (!arm64_la_fetch(la, more + 1, &next) || next != insn + ((more + 1) << shift))
			return false;
	}
	forget_reg(la, RD(insn));
	forget_reg(la, RN(insn));
	forget_reg(la, RM(insn));
	write_flags(la, LOOK_AHEAD_UNKNOWN);
	look_ahead_lose_memory(la);
	la->ip += more * INSN_SIZE;
	return true;
}

const struct row arm64_la_memory_rows[] = {
	{ 0xffc00000, 0xf9800000, arm64_la_nop },	/* prfm */
	{ 0x3b000000, 0x39000000, scaled_offset },	/* ldr*, str* */
	{ 0x7a000000, 0x28000000, pair },		/* ldp, stp, ldnp, stnp */
	{ 0xffe00c00, 0xf8800000, arm64_la_nop },	/* prfum */
	{ 0x3b200000, 0x38000000, unscaled_offset },	/* ldur*, ldtr*, indexed ldr*; stores */
	{ 0xffe04c00, 0xf8a04800, arm64_la_nop },	/* prfm */
	{ 0x3b204c00, 0x38204800, register_offset },	/* ldr*, str* */
	{ 0xfe000000, 0x6c000000, pair },		/* of D registers */
	{ 0xffc00000, 0x69400000, pair },		/* ldpsw */
	{ 0xfec00000, 0x68c00000, pair },		/* indexed ldpsw */
	{ 0xff000000, 0xd8000000, arm64_la_nop },	/* prfm */
	{ 0x3b000000, 0x18000000, literal },		/* ldr, ldrsw */

	{ 0x3fff7c00, 0x08df7c00, load_acquire },	/* ldar*, ldlar* */
	{ 0x3ffffc00, 0x38bfc000, load_acquire },	/* ldapr* */
	{ 0x3fff7c00, 0x089f7c00, store_release },	/* stlr*, stllr* */
	{ 0x3f200c00, 0x19000000, unscaled_offset },	/* ldapur*, stlur* */
	{ 0x3fff7c00, 0x085f7c00, load_exclusive },	/* ldxr*, ldaxr* */
	{ 0xbfff0000, 0x887f0000, load_exclusive },	/* ldxp, ldaxp */
	{ 0x3fe07c00, 0x08007c00, store_exclusive },	/* stxr*, stlxr* */
	{ 0xbfe00000, 0x88200000, store_exclusive },	/* stxp, stlxp */
	{ 0x3fa07c00, 0x08a07c00, compare_and_swap },	/* cas* */
	{ 0xbfa17c01, 0x08207c00, compare_and_swap_pair },	/* casp* */
	{ 0x3f208c00, 0x38200000, atomic_op },		/* ldadd* to ldumin* */
	{ 0x3f20fc00, 0x38208000, atomic_op },		/* swp* */

	{ 0xbfbf0000, 0x0c000000, multiple_structures },	/* ld[1-4], st[1-4] */
	{ 0xbfa00000, 0x0c800000, multiple_structures },	/* post-indexed */
	{ 0xbf9f0000, 0x0d000000, single_structure },	/* the same of one lane, ld[1-4]r */
	{ 0xbf800000, 0x0d800000, single_structure },	/* post-indexed */
	{ 0xfb200c00, 0x19000400, copy_or_set },	/* cpy*, set* */
	{}
};
