// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "flow.h"
#include "site.h"

#define MAX_STUBS_SIZE	0x100

/* The loader's entry code has no unwind rules, and is shorter than this. */
#define ENTRY_CODE_SIZE 256
#define BARE_CODE_SIZE	1024

static const struct finding possible = { POSSIBLE };

/* The entry @ip of a stack, which follows @callee or is the first */
struct site site_at(const struct tick *tick, u64 ip, const struct site *callee)
{
	struct site site = {
		.place = process_place(tick->snapshot.process, ip),
		/* Go's signal handler makes the interrupted code seem to call asyncPreempt. */
		.interrupted = !callee || callee->is_signal ||
			       site_is_go(callee, "runtime.asyncPreempt"),
	};
	struct image *image = site.place.image;
	struct sigframe frame;

	site.jit = jit_code(tick->pid, ip - !site.interrupted);
	if (!image)
		return site;
	site.go = go_function(image, site_addr(&site));
	site.is_signal = image_sigframe(image, site.place.addr, &frame) &&
			 (site.interrupted || frame.is_return_address);
	return site;
}

/* Functions in assembly have two names, one for each of Go's calling conventions. */
bool site_is_go(const struct site *site, const char *name)
{
	size_t len = strlen(name);

	return site->go && !strncmp(site->go->name, name, len) &&
	       (!site->go->name[len] || !strcmp(site->go->name + len, ".abi0"));
}

/* mcall and morestack start the scheduler's stack afresh, and are never returned to. */
static bool is_go_root(const struct site *site)
{
	return site_is_go(site, "runtime.goexit") || site_is_go(site, "runtime.mstart") ||
	       site_is_go(site, "runtime.rt0_go") ||
	       (!site->interrupted &&
		(site_is_go(site, "runtime.mcall") || site_is_go(site, "runtime.morestack") ||
		 site_is_go(site, "runtime.clone")));
}

/* glibc's ppc64 start code does not say so in unwind rules, and _start jumps to its callee. */
static bool is_start_without_rules(const struct site *site)
{
	static const char * const names[] = { "__libc_start_main", "clone" };
	const struct symbol *symbol = image_symbol(site->place.image, site_addr(site));

	if (!symbol || !site->place.image->arch->back_chain)
		return false;
	return !strcmp(symbol->name, names[0]) ||
	       (!strcmp(symbol->name, names[1]) && !site->interrupted);
}

/* Does a thread's stack begin with this function? */
bool site_is_root(const struct site *site)
{
	struct image *image = site->place.image;
	const struct frame_rules *rules;

	if (!image || site->jit)
		return false;
	if (site->go)
		return is_go_root(site);
	rules = cfi_rules(image, site_addr(site));
	if (rules && rules->regs[image->arch->link].kind == RULE_UNDEFINED)
		return true;
	if (!rules && image->is_loader && site->place.addr - image->entry < ENTRY_CODE_SIZE)
		return true;
	return is_start_without_rules(site);
}

static bool jumps_away(struct image *image, const struct go_function *function)
{
	struct insn insn;

	for (u64 at = function->start; at < function->end && image_decode(image, at, &insn);
	     at += insn.len) {
		bool within = insn.target >= function->start && insn.target < function->end;

		if (insn.kind == INSN_JUMP && (insn.indirect || !within))
			return true;
	}
	return false;
}

static enum link go_link(const struct site *callee, const struct site *caller)
{
	struct image *image = caller->place.image;
	const struct go_function *called;
	struct insn call;

	/* A goroutine starts as if goexit had called it. */
	if (site_is_go(caller, "runtime.goexit"))
		return callee->go ? LINK_POINTER : LINK_ELSEWHERE;
	if (!flow_call_before(image, caller->place.addr, &call))
		return LINK_NO_CALL;
	if (call.kind != INSN_CALL)
		return LINK_UNKNOWN;
	if (call.indirect)
		return LINK_POINTER;
	called = go_function(image, call.target);
	if (!called)
		return LINK_UNKNOWN;
	if (called == callee->go)
		return LINK_PROVEN;
	return jumps_away(image, called) ? LINK_POINTER : LINK_ELSEWHERE;
}

/* Assembly may have neither a symbol nor rules. Does @caller call into the same stretch of it? */
static bool calls_bare_code(const struct site *callee, const struct site *caller)
{
	struct image *image = caller->place.image;
	struct insn call;

	if (callee->place.image != image || !flow_call_before(image, caller->place.addr, &call) ||
	    call.kind != INSN_CALL || site_addr(callee) - call.target > BARE_CODE_SIZE)
		return false;
	for (u64 at = call.target; at <= site_addr(callee); at += image->arch->min_len) {
		if (image_function(image, at))
			return false;
	}
	return true;
}

/* To resume a frame, libgcc overwrites the return address of whichever of these it is in. */
static bool installs_context(const struct site *site)
{
	static const char * const names[] = {
		"_Unwind_RaiseException", "_Unwind_Resume", "_Unwind_Resume_or_Rethrow",
		"_Unwind_ForcedUnwind",
	};
	struct image *image = site->place.image;
	const struct symbol *symbol = image ? image_symbol(image, site_addr(site)) : NULL;

	for (size_t i = 0; symbol && i < ARRAY_SIZE(names); i++) {
		if (!strcmp(symbol->name, names[i]))
			return true;
	}
	return false;
}

/* The interpreter stands for any function, so it may follow itself. */
static bool in_one_function(const struct site *a, const struct site *b)
{
	const struct function *function;

	if (a->jit || b->jit)
		return a->jit == b->jit && !a->jit->is_interpreter;
	if (a->go || b->go)
		return a->go == b->go;
	if (!a->place.image || a->place.image != b->place.image)
		return false;
	function = image_function(a->place.image, site_addr(a));
	return function && function == image_function(b->place.image, site_addr(b));
}

/*
 * HotSpot ends a method with the stubs through which it calls what is far away or interpreted.
 * A stub is then rightly shown as called by its own method, just as with a stale link register.
 */
bool site_may_be_call_stub(const struct site *callee, const struct site *caller)
{
	const struct jit_code *method = callee->jit;
	u64 left;

	if (!method || !callee->interrupted || !in_one_function(callee, caller))
		return false;
	left = method->start + method->size - callee->place.ip;
	return left <= MAX_STUBS_SIZE && left < method->size / 2 &&
	       caller->place.ip < callee->place.ip;
}

/* Can the function of @callee have been running, due to return to @caller? */
struct finding site_link(const struct process *process, const struct site *callee,
			 const struct site *caller)
{
	enum link link;

	if (!caller->jit && !caller->place.file)
		return (struct finding){ IMPOSSIBLE, "an entry is in no code" };
	if (!caller->jit && !caller->place.image)
		return (struct finding){ DOUBTFUL, "an entry is in code that cannot be read" };
	if (caller->interrupted || caller->is_signal)
		return possible;

	if (caller->jit)
		link = LINK_POINTER;
	else if (caller->go)
		link = go_link(callee, caller);
	else
		link = flow_link(process, &caller->place, callee->place.image, site_addr(callee));

	switch (link) {
	case LINK_PROVEN:
		return possible;
	case LINK_POINTER:
		if (installs_context(callee))
			return (struct finding){ UNLIKELY, "a throw may have replaced the caller" };
		/* This is what a stale link register looks like. */
		if (in_one_function(callee, caller))
			return (struct finding){ DOUBTFUL, "a function may be its own caller" };
		return possible;
	case LINK_UNKNOWN:
		if (calls_bare_code(callee, caller))
			return possible;
		return (struct finding){ DOUBTFUL, "the code does not say where a call leads" };
	case LINK_ELSEWHERE:
		return (struct finding){ IMPOSSIBLE, "the caller calls another function" };
	default:
		return (struct finding){ IMPOSSIBLE, "a return address follows no call" };
	}
}

/* To be freed */
char *site_function(const struct site *site)
{
	struct place place = site->place;

	if (site->jit || site->go)
		return copy_string(site->jit ? site->jit->name : site->go->name);
	place.addr = site_addr(site);
	return place_function(&place);
}

/* With the offset; to be freed */
char *site_name(const struct site *site)
{
	struct image *image = site->place.image;
	const struct symbol *symbol = image ? image_symbol(image, site_addr(site)) : NULL;

	if (site->jit)
		return format("%s+%#llx", site->jit->name, site->place.ip - site->jit->start);
	if (site->go)
		return format("%s+%#llx", site->go->name, site->place.addr - site->go->start);
	if (symbol)
		return format("%s+%#llx", symbol->name, site->place.addr - symbol->start);
	return place_name(&site->place);
}
