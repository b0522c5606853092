// SPDX-License-Identifier: GPL-2.0
/*
 * A stack must first agree with what the witness's copy shows. Where the copy does not reach the
 * root, the rest is judged by the code, which can find a fault but may also miss one.
 */
#include <string.h>

#include "known.h"
#include "ruling.h"

static const char *difference(const struct truth *truth, const u64 *ips, size_t count, size_t i)
{
	if (!i)
		return "the stack does not start at the sampled address";
	if (i == truth->count)
		return "the stack goes on past its root";
	for (size_t later = i + 1; later < truth->count; later++) {
		if (truth->sites[later].place.ip == ips[i])
			return "the caller is skipped";
	}
	if (i + 1 < count && ips[i + 1] == truth->sites[i].place.ip)
		return "a frame is invented";
	return "the caller is false";
}

static struct ruling rule_by_code(const struct tick *tick, const struct truth *truth,
				  const u64 *ips, size_t count)
{
	struct site callee = truth->sites[0];
	struct known_calls calls = {};
	struct ruling doubt = {};

	known_step(&calls, tick, &callee);
	for (size_t i = 1; i < count; i++) {
		struct site site = site_at(tick, ips[i], &callee);
		struct finding link = site_link(tick->snapshot.process, &callee, &site);
		struct finding known = known_step(&calls, tick, &site);

		if (i == 1 && site_may_be_call_stub(&callee, &site))
			return (struct ruling){ UNJUDGED, "it may be in a call stub", callee };
		if (known.standing > link.standing)
			link = known;
		if (link.standing == IMPOSSIBLE)
			return (struct ruling){ WRONG, link.why, callee };
		if (link.standing != POSSIBLE && i >= truth->count && !doubt.why)
			doubt = (struct ruling){ UNJUDGED, link.why, callee };
		callee = site;
	}
	if (doubt.why)
		return doubt;
	if (!site_is_root(&callee))
		return (struct ruling){ SHORT, "the stack ends where the copy does not reach",
					callee };
	if (calls.in_jit && !calls.name)
		return (struct ruling){ UNJUDGED, "none of the JIT's functions is a known one",
					truth->sites[0] };
	return (struct ruling){ WHOLE, "by the code", callee };
}

/*
 * Until an exec ends, the registers are the old program's. Its memory goes a little before the
 * kernel reports the exec, and its mappings are known until then.
 */
static bool is_in_exec(const struct tick *tick, const struct site *sampled)
{
	const struct exec *exec = tick->snapshot.process->exec;
	struct image *image = sampled->place.image;
	const struct symbol *symbol;

	if (!image)
		return exec && !sampled->place.file && maps_at(&exec->old_maps, sampled->place.ip);
	symbol = image_symbol(image, sampled->place.addr);
	return symbol && !strcmp(symbol->name, "execve") && !tick->snapshot.stack_size;
}

struct ruling rule_on(const struct tick *tick, const struct truth *truth, const u64 *ips,
		      size_t count)
{
	const struct site *sites = truth->sites;

	if (!count && tick->exiting && !tick->snapshot.stack_size)
		return (struct ruling){ STACKLESS, "the task is exiting", *sites };
	if (!count && is_in_exec(tick, sites))
		return (struct ruling){ STACKLESS, "the task is in exec", *sites };
	if (!sites->place.image && !sites->jit)
		return (struct ruling){ UNJUDGED, "the sample is in no known code", *sites };
	if (!count)
		return (struct ruling){ SHORT, "the stack is empty", *sites };

	for (size_t i = 0; i < count && (i < truth->count || truth->complete); i++) {
		if (i == truth->count || ips[i] != sites[i].place.ip)
			return (struct ruling){ WRONG, difference(truth, ips, count, i),
						sites[i ? i - 1 : 0] };
	}
	if (count < truth->count)
		return (struct ruling){ SHORT, "the stack ends before the copy does",
					sites[count - 1] };
	if (truth->complete)
		return (struct ruling){ WHOLE, "by the copy", sites[count - 1] };
	return rule_by_code(tick, truth, ips, count);
}
