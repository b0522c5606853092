/* SPDX-License-Identifier: GPL-2.0 */
/* Judges recorded chains and branches against the code. */
#ifndef STACKCHECK_JUDGE_H
#define STACKCHECK_JUDGE_H

#include "events.h"
#include "process.h"
#include "script.h"

/* From best to worst */
enum truth { IS_TRUE, IS_UNJUDGED, IS_WRONG, NR_TRUTHS };

struct verdict {
	enum truth truth;
	const char *why;
	struct place place;	/* what is to blame */
	size_t at;		/* the entry's index */
	unsigned int proven, through_pointer;	/* calls in a chain */
};

/* Set once records were lost: an address may then be in a mapping that we never heard of. */
extern bool mappings_may_be_missing;

/* verdict.c */
void verdict_note(struct verdict *verdict, enum truth truth, const struct place *place, size_t at,
		  const char *why);
bool verdict_need_code(struct verdict *verdict, const struct process *process,
		       const struct place *place, const struct place *blamed, size_t at,
		       const char *why);
void verdict_link(struct verdict *verdict, const struct process *process, const struct place *ret,
		  const struct place *callee, u64 callee_addr, size_t at);

/* chain.c */
struct verdict judge_chain(const struct process *process, const u64 *ips, size_t count,
			   bool link_slots);

/* branch.c */
struct verdict judge_branch(const struct process *process, const struct branch *branch,
			    const struct branch *older, const struct event *event, bool bhrb);
void judge_history(struct verdict *verdict, const struct process *process,
		   const struct branch *newest, u64 ip);
struct verdict judge_call(const struct process *process, const struct branch *branch, u64 callee,
			  bool innermost);

#endif
