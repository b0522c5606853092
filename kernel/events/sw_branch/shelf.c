// SPDX-License-Identifier: GPL-2.0
/*
 * Finding the runs that the current thread has gathered for an event
 *
 * A thread that loses its stock between two ticks records the code after its
 * system calls every time. So there must be a shelf for each of a server's
 * threads, and the table grows until there is.
 */

#include <linux/memcontrol.h>
#include <linux/sched/mm.h>
#include <linux/slab.h>

#include "internal.h"

/* A stock may be on any shelf of one set. */
#define WAYS		8
#define LEAST_SETS	4
#define MOST_SETS	(SW_BRANCH_MOST_SHELVES / WAYS)

/* The table grows if more than one tick in so many displaces a stock, */
#define CROWDED_TICKS	32
/* and that has happened this often. */
#define CROWDED_TIMES	8
/* A thread that has run for fewer periods would hardly use a stock. */
#define LASTING		4

/**
 * struct sw_branch_shelf - a place for a stock
 * @owner:	whose it is
 * @last_use:	for choosing the shelf to clear
 * @stock:	the runs
 */
struct sw_branch_shelf {
	struct sw_branch_owner owner;
	u64 last_use;
	struct sw_branch_stock stock;
};

struct sw_branch_table {
	struct rcu_head rcu;
	unsigned int nr_sets;	/* a power of 2 */
	struct sw_branch_shelf shelves[];
};

static struct sw_branch_table *new_table(const struct sw_branch_shelves *shelves,
					 unsigned int nr_sets)
{
	struct mem_cgroup *old = set_active_memcg(shelves->memcg);
	struct sw_branch_table *table;

	/* It is not worth the OOM killer. */
	table = kvzalloc_node(struct_size(table, shelves, nr_sets * WAYS),
			      GFP_KERNEL_ACCOUNT | __GFP_NOWARN | __GFP_NORETRY, shelves->node);
	set_active_memcg(old);
	if (table)
		table->nr_sets = nr_sets;
	return table;
}

/* The old runs are dropped. Only this replaces the table, and readers have interrupts off. */
static void grow(struct work_struct *work)
{
	struct sw_branch_shelves *shelves = container_of(work, struct sw_branch_shelves, grow);
	struct sw_branch_table *old = rcu_dereference_protected(shelves->table, true), *table;

	if (shelves->full_grown)
		return;
	table = new_table(shelves, 2 * old->nr_sets);
	/* Trying again would only reclaim the cgroup's memory again. */
	WRITE_ONCE(shelves->full_grown, !table || table->nr_sets == MOST_SETS);
	if (!table)
		return;
	rcu_assign_pointer(shelves->table, table);
	kvfree_rcu(old, rcu);
}

bool sw_branch_shelves_init(struct sw_branch_shelves *shelves, int node)
{
	shelves->node = node;
	shelves->memcg = get_mem_cgroup_from_mm(current->mm);
	INIT_WORK(&shelves->grow, grow);
	RCU_INIT_POINTER(shelves->table, new_table(shelves, LEAST_SETS));
	return rcu_access_pointer(shelves->table);
}

void sw_branch_shelves_destroy(struct sw_branch_shelves *shelves)
{
	cancel_work_sync(&shelves->grow);
	kvfree(rcu_dereference_protected(shelves->table, true));
	mem_cgroup_put(shelves->memcg);
}

/* For each tick while there is any crowding. A context switch could not wake the worker. */
void sw_branch_shelves_relieve(struct sw_branch_shelves *shelves)
{
	if (--shelves->crowding < CROWDED_TIMES * CROWDED_TICKS)
		return;
	shelves->crowding = 0;
	if (!READ_ONCE(shelves->full_grown))
		schedule_work(&shelves->grow);
}

/* Threads that have exited are displaced too, so only one that comes back shows crowding. */
static void note_displacement(struct sw_branch_shelves *shelves, unsigned int victim,
			      const struct perf_event *event)
{
	unsigned int pid = current->pid;

	if (shelves->displaced[pid % SW_BRANCH_MOST_SHELVES] == pid &&
	    current->se.sum_exec_runtime > LASTING * sw_branch_period(event))
		shelves->crowding += CROWDED_TICKS;
	shelves->displaced[victim % SW_BRANCH_MOST_SHELVES] = victim;
}

static int count_restarts(const struct perf_event *event)
{
	return atomic_read(&sw_branch_clock(event->parent ?: event)->restarts);
}

static u64 birth(void)
{
	return current->start_time + current->self_exec_id;
}

void sw_branch_set_owner(struct sw_branch_owner *owner, const struct perf_event *event,
			 unsigned long code)
{
	*owner = (struct sw_branch_owner){
		.event		= sw_branch_family(event),
		.pid		= current->pid,
		.restarts	= count_restarts(event),
		.birth		= birth(),
		.code		= code,
	};
}

/* Returns false if the event must not report the runs that the owner has had so far. */
bool sw_branch_renew_owner(struct sw_branch_owner *owner, const struct perf_event *event)
{
	unsigned long code = sw_branch_code_now();

	if (owner->birth != birth() || owner->restarts != count_restarts(event) ||
	    sw_branch_code_changed(owner->code)) {
		sw_branch_set_owner(owner, event, code);
		return false;
	}
	owner->code = code;
	return true;
}

static void clear_stock(struct sw_branch_shelf *shelf, const struct perf_event *event)
{
	sw_branch_stock_clear(&shelf->stock, sw_branch_full_depth(event),
			      !(event->attr.branch_sample_type & PERF_SAMPLE_BRANCH_ANY));
}

/* The current thread's stock. With @create, it may displace the one longest unused. */
__flatten struct sw_branch_stock *sw_branch_find_stock(struct sw_branch_account *account,
						       const struct perf_event *event, u64 now,
						       bool create)
{
	struct sw_branch_table *table = rcu_dereference_sched(account->shelves.table);
	/* The numbers of threads and of events are mostly consecutive. */
	unsigned int set = (current->pid + sw_branch_family(event)) & (table->nr_sets - 1);
	struct sw_branch_shelf *shelf = table->shelves + set * WAYS;
	struct sw_branch_shelf *oldest = shelf, *end = shelf + WAYS;

	/* They are taken in order. */
	for (; shelf < end && shelf->owner.event; shelf++) {
		if (sw_branch_is_owner(&shelf->owner, event)) {
			if (!sw_branch_renew_owner(&shelf->owner, event) ||
			    shelf->stock.depth != sw_branch_full_depth(event))
				clear_stock(shelf, event);
			shelf->last_use = now;
			return &shelf->stock;
		}
		if (shelf->last_use < oldest->last_use)
			oldest = shelf;
	}
	if (!create)
		return NULL;

	if (shelf == end) {
		shelf = oldest;
		note_displacement(&account->shelves, shelf->owner.pid, event);
	}
	sw_branch_set_owner(&shelf->owner, event, sw_branch_code_now());
	clear_stock(shelf, event);
	shelf->last_use = now;
	return &shelf->stock;
}
