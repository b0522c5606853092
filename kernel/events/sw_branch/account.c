// SPDX-License-Identifier: GPL-2.0
/*
 * Each user has an account on each CPU, with the time and the memory that bursts
 * need. So no user's events can use up what another's rely on.
 */

#include <linux/cred.h>
#include <linux/mutex.h>
#include <linux/slab.h>
#include <linux/xarray.h>

#include "internal.h"

/**
 * struct sw_branch_user - a user who has opened an event
 * @uid:	the effective one
 * @events:	how many are open, not counting those that were inherited
 * @refusals:	of bursts; while this is not 0, the structure outlives the events
 * @lock:	for adding to @accounts, which may have to wait for memory
 * @accounts:	by CPU; NULL while there is no event
 * @notes:	of bursts whose threads may move to another CPU; NULL then too
 */
struct sw_branch_user {
	kuid_t uid;
	unsigned int events;
	atomic_long_t refusals;
	struct mutex lock;	/* never held with users_lock */
	struct sw_branch_account **accounts;
	u64 *notes;
};

static DEFINE_XARRAY(users);
static DEFINE_MUTEX(users_lock);

static struct sw_branch_user *find_current_user(void)
{
	return xa_load(&users, __kuid_val(current_euid()));
}

static struct sw_branch_user *add_current_user(void)
{
	struct sw_branch_user *user = kzalloc(sizeof(*user), GFP_KERNEL);

	if (!user)
		return NULL;
	user->uid = current_euid();
	mutex_init(&user->lock);
	if (xa_insert(&users, __kuid_val(user->uid), user, GFP_KERNEL)) {
		kfree(user);
		return NULL;
	}
	return user;
}

static void free_account(struct sw_branch_account *account)
{
	if (account)
		sw_branch_shelves_destroy(&account->shelves);
	kvfree(account);
}

static struct sw_branch_account *new_account(int node)
{
	struct sw_branch_account *account;

	account = kvzalloc_node(sizeof(*account), GFP_KERNEL_ACCOUNT, node);
	if (account && !sw_branch_shelves_init(&account->shelves, node)) {
		free_account(account);
		return NULL;
	}
	return account;
}

void sw_branch_user_put(struct sw_branch_user *user)
{
	struct sw_branch_account **accounts;

	scoped_guard(mutex, &users_lock) {
		if (--user->events)
			return;
		accounts = user->accounts;
		user->accounts = NULL;
		kfree(user->notes);
		user->notes = NULL;
		if (!atomic_long_read(&user->refusals)) {
			xa_erase(&users, __kuid_val(user->uid));
			kfree(user);
		}
	}

	/* This may wait for a worker, which other users must not have to. */
	for (int cpu = 0; accounts && cpu < nr_cpu_ids; cpu++)
		free_account(accounts[cpu]);
	kfree(accounts);
}

static bool open_accounts(struct sw_branch_user *user, const struct cpumask *cpus)
{
	struct sw_branch_account *account;
	int cpu;

	guard(mutex)(&user->lock);
	if (!user->accounts)
		user->accounts = kcalloc(nr_cpu_ids, sizeof(*user->accounts), GFP_KERNEL_ACCOUNT);
	if (!user->notes)
		user->notes = kcalloc(SW_BRANCH_NOTES, sizeof(*user->notes), GFP_KERNEL_ACCOUNT);
	if (!user->accounts || !user->notes)
		return false;

	for_each_cpu(cpu, cpus) {
		if (user->accounts[cpu])
			continue;
		account = new_account(cpu_to_node(cpu));
		if (!account)
			return false;
		/* Another event of the user's may tick there now, and must find it zeroed. */
		smp_store_release(&user->accounts[cpu], account);
	}
	return true;
}

/* For a new event of the current user's on @cpu, or on any if that is -1 */
struct sw_branch_user *sw_branch_user_get(int cpu)
{
	struct sw_branch_user *user;

	scoped_guard(mutex, &users_lock) {
		user = find_current_user() ?: add_current_user();
		if (!user)
			return NULL;
		user->events++;
	}
	if (!open_accounts(user, cpu < 0 ? cpu_present_mask : cpumask_of(cpu))) {
		sw_branch_user_put(user);
		return NULL;
	}
	return user;
}

/* NULL on a CPU that was added to the machine after the user last opened an event */
struct sw_branch_account *sw_branch_account(const struct perf_event *event)
{
	return READ_ONCE(sw_branch_clock(event)->user->accounts[smp_processor_id()]);
}

u64 *sw_branch_notes(const struct perf_event *event)
{
	return sw_branch_clock(event)->user->notes;
}

void sw_branch_count_refusal(const struct perf_event *event)
{
	atomic_long_inc(&sw_branch_clock(event)->user->refusals);
}

unsigned long sw_branch_refusals(void)
{
	struct sw_branch_user *user;

	guard(mutex)(&users_lock);
	user = find_current_user();
	return user ? atomic_long_read(&user->refusals) : 0;
}
