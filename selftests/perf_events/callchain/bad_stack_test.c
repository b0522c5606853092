// SPDX-License-Identifier: GPL-2.0
/* A damaged back chain may shorten a call chain, but must add nothing to it. */

#include "chain_harness.h"

enum damage { ZERO, MISALIGNED, UNMAPPED, NOT_RESIDENT, TOP, SELF_LOOP, LONG_LOOP };

static enum damage damage;
static unsigned long target;

static noinline void hit_below_damage(struct probe *probe)
{
	unsigned long *own, *caller, saved;

	ENTER();
	GET_SP(own);
	caller = (unsigned long *)*own;
	saved = *caller;

	switch (damage) {
	case ZERO:
		*caller = 0;
		break;
	case MISALIGNED:
		*caller += 4;
		break;
	case UNMAPPED:
	case NOT_RESIDENT:
		*caller = target;
		break;
	case TOP:
		*caller = -8UL;
		break;
	case SELF_LOOP:
		*caller = (unsigned long)caller;
		break;
	case LONG_LOOP:
		*caller = (unsigned long)own;
		break;
	}
	probe_hit(probe);
	*caller = saved;
	LEAVE();
}

FIXTURE(bad_stack) {
	struct probe probe;
};

FIXTURE_VARIANT(bad_stack) {
	enum damage damage;
};

FIXTURE_VARIANT_ADD(bad_stack, zero) { ZERO };
FIXTURE_VARIANT_ADD(bad_stack, misaligned) { MISALIGNED };
FIXTURE_VARIANT_ADD(bad_stack, unmapped) { UNMAPPED };
FIXTURE_VARIANT_ADD(bad_stack, not_resident) { NOT_RESIDENT };
FIXTURE_VARIANT_ADD(bad_stack, top_of_memory) { TOP };
FIXTURE_VARIANT_ADD(bad_stack, self_loop) { SELF_LOOP };
FIXTURE_VARIANT_ADD(bad_stack, long_loop) { LONG_LOOP };

FIXTURE_SETUP(bad_stack)
{
	damage = variant->damage;
}

FIXTURE_TEARDOWN(bad_stack)
{
	probe_close(&self->probe);
}

TEST_F(bad_stack, stops_cleanly)
{
	unsigned long size = getpagesize();
	char spare[3 * size];
	unsigned char resident;

	/* A page above the damaged frame, so that an unwinder has reason to try it */
	target = ((unsigned long)spare + size) & -size;
	OPEN_OR_SKIP(&self->probe, NULL);
	ASSERT_EQ(0, madvise((void *)target, size, MADV_DONTNEED));
	if (damage == UNMAPPED)
		ASSERT_EQ(0, mprotect((void *)target, size, PROT_NONE));

	descend(8, hit_below_damage, &self->probe);

	ASSERT_EQ(0, mprotect((void *)target, size, PROT_READ | PROT_WRITE));
	ASSERT_EQ(0, mincore((void *)target, size, &resident));
	EXPECT_EQ(0, resident & 1);
	ASSERT_TRUE(probe_read(&self->probe));
	/* At least the frames inside the damage: the probe's, and two callers */
	EXPECT_LE(3, probe_matches(&self->probe));
	EXPECT_TRUE(outer_frames_are_plausible(&self->probe));
}

TEST_HARNESS_MAIN
