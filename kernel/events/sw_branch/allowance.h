/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What traps cost, and how much of that a user may spend on a CPU
 */
#ifndef _SW_BRANCH_ALLOWANCE_H
#define _SW_BRANCH_ALLOWANCE_H

#include <linux/limits.h>
#include <linux/math64.h>
#include <linux/minmax.h>
#include <linux/time64.h>

/**
 * struct sw_branch_allowance - the time that one user's bursts may take on a CPU
 * @credit:	nanoseconds left, negative after a run that cost more
 * @stamp:	when @credit was last brought up to date
 * @trap_ns:	the least that a trap has been seen to take, or 0 until one has
 */
struct sw_branch_allowance {
	s64 credit;
	u64 stamp;
	u64 trap_ns;
};

/* How long a quiet spell still earns credit; enough to fill a stock several times */
#define SW_BRANCH_CREDIT_SPAN	(40 * NSEC_PER_MSEC)

#define SW_BRANCH_FULL_SHARE	256

/*
 * Earn @percent of the time up to @now. Returns how much of a run may be
 * gathered, out of SW_BRANCH_FULL_SHARE. Runs shrink as the last quarter of the
 * credit goes, since a short stack in every sample is a truer profile than a
 * full one in some.
 */
static inline unsigned int sw_branch_earn(struct sw_branch_allowance *allowance, u64 now,
					  unsigned int percent)
{
	s64 most = SW_BRANCH_CREDIT_SPAN / 100 * percent, low = most / 4;
	u64 elapsed = min_t(u64, now - allowance->stamp, U64_MAX / 100);

	allowance->stamp = now;
	allowance->credit = min_t(s64, allowance->credit + div_u64(elapsed * percent, 100), most);
	if (likely(allowance->credit >= low))
		return SW_BRANCH_FULL_SHARE;
	if (allowance->credit <= 0)
		return 0;
	return div_u64(allowance->credit * SW_BRANCH_FULL_SHARE + low - 1, low);
}

/* Two entries are the least that show which code ran between branches. */
static inline unsigned int sw_branch_shrink(unsigned int full, unsigned int share)
{
	return max(min(full, 2U), full * share / SW_BRANCH_FULL_SHARE);
}

/* The CPU is no longer among traps once this long has passed without one. */
static inline u64 sw_branch_quiet_ns(const struct sw_branch_allowance *allowance)
{
	return 16 * allowance->trap_ns;
}

/* In nanoseconds; an emulator on a busy host comes near it. */
#define SW_BRANCH_SLOWEST_TRAP	100000ULL

/*
 * Pay one of @payers equal parts for @traps, and for other work worth @extra of
 * them, that came in @elapsed nanoseconds. Returns how much of that time was theirs.
 * The rest was the program's, or was taken by interrupts or the hypervisor.
 *
 * Traps vary, so the two uses err on their own safe sides: the allowance takes
 * a trap for up to three times the cheapest, and the result for one and a half.
 */
static inline u64 sw_branch_charge(struct sw_branch_allowance *allowance, u64 elapsed,
				   unsigned long traps, unsigned long extra, unsigned int payers)
{
	u64 least, cost;

	if (unlikely(!allowance->trap_ns || elapsed < allowance->trap_ns * traps) && traps)
		allowance->trap_ns = min(div_u64(elapsed, traps), SW_BRANCH_SLOWEST_TRAP);

	least = (allowance->trap_ns ?: SW_BRANCH_SLOWEST_TRAP) * (traps + extra);
	cost = min(elapsed, 3 * least);
	allowance->credit -= payers == 1 ? cost : div_u64(cost, payers);
	return min(elapsed, least + least / 2);
}

#endif /* _SW_BRANCH_ALLOWANCE_H */
