// SPDX-License-Identifier: GPL-2.0
/*
 * Bursts that go on after the thread has moved to another CPU
 *
 * Otherwise only a burst that began since a thread woke there could record it, and
 * the first hundred branches after such a wake-up would seldom be counted.
 *
 * The branches stay with the CPU and the event that gathered them. Only a note of
 * how many more were wanted travels. The thread's event on the next CPU is often a
 * different one, and is known by its user, its filter and its rank: tools open their
 * events in the same order on every CPU. A note that is lost or mistaken changes
 * when a burst starts, and never what a run holds.
 */

#include <linux/hash.h>

#include "internal.h"

/**
 * union sw_branch_note - what a context switch has left of a request
 * @word:	all of it, which is read and written at once; 0 is no note
 * @stamp:	a hash of the thread, the filter, the rank and the switch
 * @cpu:	where the request was
 * @traps:	how many more its run may take
 * @room:	how many branches that run lacks
 * @quota:	as in the request
 * @unfair:	likewise
 */
union sw_branch_note {
	u64 word;
	struct {
		u16 stamp;
		u16 cpu;
		u16 traps;
		u8 room;
		u8 quota:7;
		u8 unfair:1;
	};
};

static u32 key(const struct perf_event *event)
{
	return sw_branch_spread(sw_branch_clock(event)->rank) +
	       hash_32(event->attr.branch_sample_type, 16);
}

static u64 *place(const struct perf_event *event)
{
	return sw_branch_notes(event) + key(event) % SW_BRANCH_NOTES;
}

static u16 stamp(const struct perf_event *event)
{
	return hash_32(key(event), 16) + sw_branch_count_switches();
}

/* @req's run has been set aside as @aside. */
void sw_branch_leave_note(const struct sw_branch_request *req, const struct sw_branch_aside *aside)
{
	union sw_branch_note note = {
		.stamp	= stamp(req->event),
		.cpu	= smp_processor_id(),
		.traps	= aside->traps,
		.room	= sw_branch_run_room(&req->run),
		.quota	= aside->quota,
		.unfair	= aside->unfair,
	};

	if (!sw_branch_run_is_over(&req->run))
		WRITE_ONCE(*place(req->event), note.word);
}

/* Has the current thread just come from another CPU, and left a note there for @event? */
static bool read_note(const struct perf_event *event, union sw_branch_note *note)
{
	note->word = READ_ONCE(*place(event));
	return note->word && note->cpu != smp_processor_id() && note->stamp == stamp(event);
}

bool sw_branch_has_moved(void)
{
	struct sw_branch_clock *clock;
	union sw_branch_note note;

	hlist_for_each_entry(clock, this_cpu_ptr(&sw_branch_clocks), node) {
		if (read_note(clock->event, &note))
			return true;
	}
	return false;
}

/* Returns true if @event gathers the rest of a burst that began on another CPU. */
bool sw_branch_follow_note(struct perf_event *event, struct sw_branch_account *account, u64 now)
{
	struct sw_branch_request *req;
	struct sw_branch_stock *stock;
	union sw_branch_note note;

	if (!read_note(event, &note) || !sw_branch_may_gather(event))
		return false;
	stock = sw_branch_find_stock(account, event, now, false);
	if (!stock || !stock->demand)
		return false;
	req = sw_branch_request_start(event, account, SW_BRANCH_FOR_STOCK, now);
	if (!req)
		return false;

	WRITE_ONCE(*place(event), 0);
	sw_branch_stock_make_room(stock, 1 + note.quota);
	sw_branch_run_start(&req->run, min_t(unsigned int, req->run.depth, note.room),
			    min_t(unsigned int, req->run.traps, note.traps));
	req->quota = note.quota;
	req->unfair = note.unfair;
	return true;
}
