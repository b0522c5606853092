// SPDX-License-Identifier: GPL-2.0
#include "truth.h"

static const struct site *last_of(const struct truth *truth)
{
	return &truth->sites[truth->count - 1];
}

/* Hand-written unwind rules are sometimes wrong, and must not convict the kernel. */
static bool add_caller(const struct tick *tick, struct truth *truth, u64 ip, enum standing limit)
{
	struct site site = site_at(tick, ip, last_of(truth));

	if (truth->count == MAX_DEPTH ||
	    site_link(tick->snapshot.process, last_of(truth), &site).standing > limit)
		return false;
	truth->sites[truth->count++] = site;
	return true;
}

static void unwind_dwarf(const struct tick *tick, struct truth *truth)
{
	static struct frame frames[MAX_DEPTH];
	struct stack stack = { .frames = frames, .max = MAX_DEPTH };

	unwind_stack(&tick->snapshot, &stack);
	for (size_t i = 1; i < stack.count; i++) {
		if (last_of(truth)->jit || !add_caller(tick, truth, frames[i].place.ip, DOUBTFUL))
			return;
	}
	truth->complete = !stack.unfinished && !last_of(truth)->go && site_is_root(last_of(truth));
}

/* A Go function with a frame keeps its return address in the frame's first word. */
static void unwind_go(const struct tick *tick, struct truth *truth)
{
	const struct snapshot *snapshot = &tick->snapshot;
	u64 at = 0, size, ip;

	for (;; at += size) {
		const struct site *site = last_of(truth);

		truth->complete = site_is_go(site, "runtime.goexit");
		if (!site->go || site_is_root(site) || site->go->switches_stack ||
		    site_is_go(site, "runtime.asyncPreempt") ||
		    !go_frame_size(site->go, site_addr(site), &size))
			return;
		if (!size && site->interrupted)
			ip = snapshot->regs[snapshot->arch->link];
		else if (size && at + sizeof(ip) <= snapshot->stack_size)
			ip = load(snapshot->stack + at, sizeof(ip), snapshot->arch->big_endian);
		else
			return;
		/* Assembly may make calls and a frame that the table does not show. */
		if (!add_caller(tick, truth, ip, POSSIBLE))
			return;
	}
}

void truth_of(const struct tick *tick, struct truth *truth)
{
	truth->sites[0] = site_at(tick, tick->snapshot.pc, NULL);
	truth->count = 1;
	truth->complete = false;
	if (truth->sites[0].go)
		unwind_go(tick, truth);
	else
		unwind_dwarf(tick, truth);
}
