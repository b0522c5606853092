/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _S390_UNWIND_USER_CACHE_H
#define _S390_UNWIND_USER_CACHE_H

#include <linux/sched.h>
#include "unwind_user_scan.h"

/* Unlike a PID or an mm, this is not reused, so no process can plant rules for another. */
struct uscan_program {
	u64 start_time;
	u64 exec_id;
};

/* A return address in one program, and the code that was around it. */
struct uscan_key {
	struct uscan_program program;
	unsigned long ip;
	u32 fingerprint;
};

static inline struct uscan_program uscan_current_program(void)
{
	return (struct uscan_program){ current->group_leader->start_time, current->self_exec_id };
}

bool uscan_cache_find(const struct uscan_key *key, struct uscan_rule *rule);
void uscan_cache_add(const struct uscan_key *key, const struct uscan_rule *rule);

#endif /* _S390_UNWIND_USER_CACHE_H */
