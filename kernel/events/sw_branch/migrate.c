// SPDX-License-Identifier: GPL-2.0
/*
 * Bursts that go on after the thread has moved to another CPU
 *
 * Otherwise only a burst that began since a thread woke there could record it, and
 * the first hundred branches after such a wake-up would seldom be counted.
 *
 * The branches stay with the CPU and the event that gathered them. Only a note of
 * how many more were wanted travels. The thread's event on the next CPU is often a
 * different one, so any of the same user and filter may act on it. A note that is
 * lost or mistaken changes when a burst starts, and never what a run holds.
 */

#include <linux/hash.h>

#include "internal.h"

#define NOTES		512

/**
 * union sw_branch_note - what a context switch has left of a burst
 * @word:	all of it, which is read and written at once
 * @stamp:	a hash of the thread and the switch
 * @kind:	a hash of the event's user and filter
 * @cpu:	where the burst was
 * @room:	the branches that its run still lacks, or 0 if this is no note
 * @quota:	as in its request
 */
union sw_branch_note {
	u64 word;
	struct {
		u16 stamp;
		u16 kind;
		u16 cpu;
		u8 room;
		u8 quota;
	};
};

static u64 sw_branch_notes[NOTES];

static u64 *place(void)
{
	return &sw_branch_notes[(unsigned int)current->pid % NOTES];
}

static u16 stamp(void)
{
	return hash_32(current->pid, 16) + sw_branch_count_switches();
}

static u16 kind_of(const struct perf_event *event)
{
	return hash_64((unsigned long)sw_branch_clock(event)->user +
		       event->attr.branch_sample_type, 16);
}

/* @req has been set aside. Of several events, only the last one's note stays. */
void sw_branch_leave_note(const struct sw_branch_request *req)
{
	union sw_branch_note note = {
		.stamp	= stamp(),
		.kind	= kind_of(req->event),
		.cpu	= smp_processor_id(),
		.room	= sw_branch_run_room(&req->run),
		.quota	= req->quota,
	};

	WRITE_ONCE(*place(), note.word);
}

/* Has the current thread just come from another CPU, and from the middle of a burst? */
bool sw_branch_has_moved(void)
{
	union sw_branch_note note = { .word = READ_ONCE(*place()) };

	return note.room && note.cpu != smp_processor_id() && note.stamp == stamp();
}

/* After sw_branch_has_moved(). Returns true if @event gathers the rest of that burst. */
bool sw_branch_follow_note(struct perf_event *event, struct sw_branch_account *account, u64 now)
{
	union sw_branch_note note = { .word = READ_ONCE(*place()) };
	struct sw_branch_request *req;
	struct sw_branch_stock *stock;

	if (!note.room || note.kind != kind_of(event) || !sw_branch_may_gather(event))
		return false;
	stock = sw_branch_find_stock(account, event, now, false);
	if (!stock)
		return false;
	sw_branch_stock_make_room(stock, 1 + note.quota);
	if (!sw_branch_stock_wants(stock, note.room))
		return false;
	req = sw_branch_request_start(event, account, SW_BRANCH_FOR_STOCK, now);
	if (!req)
		return false;

	sw_branch_run_start(&req->run, min_t(unsigned int, req->run.depth, note.room),
			    req->run.traps);
	req->quota = note.quota;
	WRITE_ONCE(*place(), 0);
	return true;
}
