/* SPDX-License-Identifier: GPL-2.0 */
/* What the binaries and a JIT's map say of the entries of a stack, with no stack to look at. */
#ifndef CORPUS_SITE_H
#define CORPUS_SITE_H

#include "go.h"
#include "jit.h"
#include "recording.h"

struct site {
	struct place place;
	bool interrupted;		/* the address is no return address */
	bool is_signal;			/* in a signal trampoline */
	const struct jit_code *jit;
	const struct go_function *go;
};

/* The witness's copy can settle what is doubtful. What is unlikely puts the unwinding in doubt. */
enum standing { POSSIBLE, DOUBTFUL, UNLIKELY, IMPOSSIBLE };

struct finding {
	enum standing standing;
	const char *why;
};

struct site site_at(const struct tick *tick, u64 ip, const struct site *callee);
bool site_is_go(const struct site *site, const char *name);
bool site_is_root(const struct site *site);
bool site_may_be_call_stub(const struct site *callee, const struct site *caller);
struct finding site_link(const struct process *process, const struct site *callee,
			 const struct site *caller);
char *site_function(const struct site *site);
char *site_name(const struct site *site);

/* An address in the site's function: a call may be the last thing there. */
static inline u64 site_addr(const struct site *site)
{
	return site->place.addr - !site->interrupted;
}

#endif
