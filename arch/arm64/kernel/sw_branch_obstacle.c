// SPDX-License-Identifier: GPL-2.0
/*
 * How a burst gets past an instruction from which the look-ahead found no stop
 *
 * The first instruction of a leg has all of its registers. So a branch gets here
 * only if it is to itself, is about to fault, or is of a kind that is not known.
 *
 * A loop of exclusives gets here in three ways. Its load does if a branch before its
 * store depends on what another thread may write. No stop can be put between the
 * two, so which way that branch went is never seen. Its store does if the task was
 * interrupted after the load, so that it is bound to fail. The branch after its store
 * does if the store has failed and there has been an interrupt. In each case the task
 * runs freely to where a successful store leads, and the record has a gap.
 */

#include <linux/bitops.h>
#include <linux/minmax.h>
#include <linux/perf_sw_branch_leg.h>
#include <linux/unaligned.h>
#include <asm/look_ahead.h>

#define INSN_SIZE	4

#define CBZ_MASK	0x7e000000
#define CBZ_VALUE	0x34000000
#define CBZ_IF_NONZERO	BIT(24)

/* The first row that matches is used, and the last matches anything. */
static const struct {
	u32 mask;
	u32 value;
	enum leg_way way;
} ways[] = {
	{ 0xffe0001f, 0xd4000001, LEG_PASS },	/* svc */
	{ 0xff800000, 0xd5000000, LEG_PASS },	/* system; the kernel skips those it emulates */
	{ 0x1c000000, 0x14000000, LEG_NO_WAY },	/* branches, brk and other exceptions */
	{ 0x9e000000, 0x00000000, LEG_NO_WAY },	/* udf, and the rest of its reserved group */
	{ 0x1a000000, 0x02000000, LEG_NO_WAY },	/* the groups that are not allocated */
	{ 0x3b200c00, 0x19000400, LEG_NO_WAY },	/* cpy*, set*, without their other parts */
	{ 0xbfa00000, 0x08200000, LEG_PASS },	/* casp*, which is among the exclusives */
	{ 0x3e800000, 0x08000000, LEG_LEAP },	/* exclusives, the unprivileged ones too */
	{ 0x00000000, 0x00000000, LEG_PASS },
};

static enum leg_way way_past(u32 insn)
{
	unsigned int i = 0;

	while ((insn & ways[i].mask) != ways[i].value)
		i++;
	return ways[i].way;
}

static bool is_store_exclusive(u32 insn)
{
	return way_past(insn) == LEG_LEAP && !(insn & BIT(22));
}

static bool branches_on_status(u32 insn, u32 store)
{
	return (insn & CBZ_MASK) == CBZ_VALUE && (insn & 0x1f) == (store >> 16 & 0x1f);
}

/* Find a store-exclusive within @size bytes of @ip, and where the next branch goes on success. */
static struct leg_obstacle leap(struct look_ahead *la, u64 ip, unsigned int size)
{
	const u8 *code;

	swap(la->ip, ip);
	code = look_ahead_fetch(la, &size);
	swap(la->ip, ip);
	for (unsigned int at = INSN_SIZE; at + INSN_SIZE <= size; at += INSN_SIZE) {
		u32 store = get_unaligned_le32(code + at - INSN_SIZE);
		u32 insn = get_unaligned_le32(code + at);
		long offset = INSN_SIZE;

		if (!is_store_exclusive(store))
			continue;
		if (!branches_on_status(insn, store))
			break;
		if (!(insn & CBZ_IF_NONZERO))
			offset *= sign_extend64(insn >> 5, 18);
		/* What lies before the store may be within the loop. */
		if (offset <= 0)
			break;
		return (struct leg_obstacle){ .way = LEG_LEAP, .next = ip + at + offset };
	}
	return (struct leg_obstacle){ .way = LEG_NO_WAY };
}

struct leg_obstacle arch_leg_examine(struct look_ahead *la)
{
	unsigned int size = INSN_SIZE;
	const u8 *code = look_ahead_fetch(la, &size);
	enum leg_way way = LEG_NO_WAY;

	if (size == INSN_SIZE && !(la->ip % INSN_SIZE))
		way = way_past(get_unaligned_le32(code));
	if (way == LEG_LEAP)
		return leap(la, la->ip, LOOK_AHEAD_BLOCK);
	if (container_of(la, struct arm64_look_ahead, la)->refused_retry)
		return leap(la, la->ip - INSN_SIZE, 2 * INSN_SIZE);
	return (struct leg_obstacle){ .way = way, .next = la->ip + INSN_SIZE };
}
