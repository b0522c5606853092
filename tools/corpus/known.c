// SPDX-License-Identifier: GPL-2.0
/*
 * known_a_b is called by known_a alone, and known_a by something else. A function whose name ends
 * in "_out" calls the library. Any other calls the runtime only where the JIT makes it, so a stack
 * that shows it doing so may have lost a known frame, unless the witness saw none.
 */
#include <string.h>

#include "known.h"

#define PREFIX	"known"
#define OUT	"_out"

/* The length of the caller's name within the first @len bytes of @name, or 0 for the outermost */
static size_t caller_in(const char *name, size_t len)
{
	size_t caller = (const char *)memrchr(name, '_', len) - name;

	return caller > strlen(PREFIX) ? caller : 0;
}

static bool calls_out(const char *name)
{
	return !strcmp(strrchr(name, '_'), OUT);
}

/* Is @ip the first known function's address in the link register, then up the stack? */
static bool is_innermost(const struct tick *tick, u64 ip)
{
	const struct snapshot *snapshot = &tick->snapshot;
	u64 word = snapshot->regs[snapshot->arch->link];

	for (u64 at = 0; word != ip; at += sizeof(word)) {
		const struct jit_code *code = jit_code(tick->pid, word);

		if ((code && code->known) || at + sizeof(word) > snapshot->stack_size)
			return false;
		word = load(snapshot->stack + at, sizeof(word), snapshot->arch->big_endian);
	}
	return true;
}

struct finding known_step(struct known_calls *calls, const struct tick *tick,
			  const struct site *site)
{
	const char *known = site->jit ? site->jit->known : NULL;
	struct finding finding = { POSSIBLE };

	calls->in_jit |= !!site->jit;
	if (calls->due) {
		bool is_due = known ? strlen(known) == calls->due &&
				      !strncmp(known, calls->name, calls->due) :
				      site->jit && site->jit->is_interpreter;

		if (!is_due)
			return (struct finding){ IMPOSSIBLE, "the program makes no such call" };
		calls->due = caller_in(calls->name, calls->due);
	} else if (known) {
		if (calls->name)
			return (struct finding){ IMPOSSIBLE, "the program makes no such call" };
		if (!site->interrupted && !calls_out(known) && !is_innermost(tick, site->place.ip))
			finding = (struct finding){ DOUBTFUL, "known code calls the runtime" };
		calls->name = known;
		calls->due = caller_in(known, strlen(known));
	}
	return finding;
}
