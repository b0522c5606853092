// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "cfi.h"
#include "exports.h"
#include "flow.h"

#define CACHE_SIZE	16384
#define MAX_VISITS	256

/* How control can leave a function without a call or a return */
struct exits {
	u64 *targets;
	size_t nr_targets;
	bool tail_pointer;	/* an indirect jump with no frame in place */
	bool table;		/* an indirect jump with one */
};

struct search {
	const struct process *process;
	struct image *image;		/* the goal */
	const struct function *function;
	u64 stub;			/* the goal instead, if it is in no function */
	const void *visited[MAX_VISITS];
	unsigned int nr_visited;
	enum link best;
};

static bool may_call(const struct insn *insn)
{
	return insn->kind == INSN_CALL || insn->kind == INSN_OPAQUE;
}

static bool find_call_before(struct image *image, u64 addr, struct insn *insn)
{
	const struct arch *arch = image->arch;
	const struct function *function;
	unsigned int len, candidates = 0;
	struct insn other;
	u64 at;

	for (len = arch->min_len; len <= arch->max_len; len += arch->min_len) {
		if (!image_decode(image, addr - len, &other) || other.len != len)
			continue;
		candidates++;
		if (may_call(&other))
			*insn = other;
	}
	/* On x86 the true instruction may be one that the decoder does not know, and uncounted. */
	if ((candidates < 2 && arch->machine != EM_X86_64) || !may_call(insn))
		return may_call(insn);

	/* The bytes read backwards in several ways. From the function's start there is only one. */
	function = image_function(image, addr - 1);
	if (!function)
		return true;
	for (at = function->start; at < addr && image_decode(image, at, &other); at += other.len) {
		if (other.kind == INSN_UNKNOWN)
			return false;
	}
	if (at == addr)
		*insn = other;
	return may_call(insn);
}

/* Does a call, or an opaque instruction that may be one, end at @addr? */
bool flow_call_before(struct image *image, u64 addr, struct insn *call)
{
	static struct cached_call {
		struct image *image;
		u64 addr;
		struct insn call;
		bool found;
	} cache[CACHE_SIZE];
	struct cached_call *slot = &cache[mix((uintptr_t)image, addr) % CACHE_SIZE];

	if (slot->image != image || slot->addr != addr) {
		*slot = (struct cached_call){ .image = image, .addr = addr };
		slot->found = find_call_before(image, addr, &slot->call);
	}
	*call = slot->call;
	return slot->found;
}

/* May an instruction that the decoder does not know end at @place? */
bool flow_follows_unknown(const struct place *place)
{
	struct image *image = place->image;
	const struct function *function = image_function(image, place->addr - 1);
	u64 at = place->addr - image->arch->min_len;
	struct insn insn;

	/* Where lengths vary, nothing after such an instruction can be read. */
	if (function && !arch_has_one_length(image->arch))
		at = function->start;
	for (; at < place->addr && image_decode(image, at, &insn); at += insn.len) {
		if (insn.kind == INSN_UNKNOWN)
			return true;
	}
	return false;
}

/* Is this where a signal handler returns to? */
bool flow_is_sigreturn(const struct place *place)
{
	struct sigframe frame;

	return place->image && image_sigframe(place->image, place->addr, &frame) &&
	       frame.is_return_address;
}

/* Can a function return to @place? */
bool flow_follows_call(const struct place *place)
{
	struct insn call;

	return place->image &&
	       (flow_call_before(place->image, place->addr, &call) || flow_is_sigreturn(place));
}

static bool has_frame_at(struct image *image, u64 addr)
{
	const struct frame_rules *rules = cfi_rules(image, addr);

	return rules && cfi_has_frame(image->arch, rules);
}

static void add_exit(struct exits *exits, u64 target)
{
	exits->targets = grow(exits->targets, exits->nr_targets, sizeof(target));
	exits->targets[exits->nr_targets++] = target;
}

static const struct exits *exits_of(struct image *image, struct function *function)
{
	bool falls_out = false;
	struct exits *exits;
	struct insn insn;
	u64 at;

	if (function->exits)
		return function->exits;
	exits = zalloc(sizeof(*exits));
	for (at = function->start; at < function->end && image_decode(image, at, &insn);
	     at += insn.len) {
		if (insn.kind == INSN_OPAQUE || (insn.kind == INSN_JUMP && insn.indirect)) {
			if (has_frame_at(image, at))
				exits->table = true;
			else
				exits->tail_pointer = true;
		} else if (insn.kind == INSN_JUMP &&
			   (insn.target < function->start || insn.target >= function->end)) {
			add_exit(exits, insn.target);
		}
		/* A call that ends a function does not return. */
		if (insn.kind != INSN_FILLER)
			falls_out = !insn.always && insn.kind != INSN_STOP;
	}
	if (falls_out) {
		while (image_decode(image, at, &insn) && insn.kind == INSN_FILLER &&
		       !image_function(image, at))
			at += insn.len;
		add_exit(exits, at);
	}
	function->exits = exits;
	return exits;
}

static void found(struct search *search, enum link link)
{
	if (link < search->best)
		search->best = link;
}

static bool first_visit(struct search *search, const void *what)
{
	for (unsigned int i = 0; i < search->nr_visited; i++) {
		if (search->visited[i] == what)
			return false;
	}
	if (search->nr_visited == MAX_VISITS) {
		found(search, LINK_UNKNOWN);
		return false;
	}
	search->visited[search->nr_visited++] = what;
	return true;
}

static void follow(struct search *search, struct image *image, u64 addr);

static bool follow_export(struct search *search, struct image *image, const char *name)
{
	bool defined = false;

	for (size_t i = 0; i < image->nr_symbols; i++) {
		const struct symbol *symbol = &image->symbols[i];

		if (!symbol->exported || strcmp(symbol->name, name))
			continue;
		defined = true;
		if (symbol->ifunc)
			found(search, LINK_POINTER);
		else
			follow(search, image, symbol->start);
	}
	return defined;
}

/* Which definition the loader chose is not recorded, so any in the process will do. */
static void follow_import(struct search *search, const char *name)
{
	const struct maps *maps = &search->process->maps;
	bool defined = follow_export(search, search->image, name);
	const struct exporters *others;

	if (search->best == LINK_PROVEN)
		return;
	if (!exports_read(maps))
		found(search, LINK_UNKNOWN);
	others = exports_find(name);
	for (size_t i = 0; others && i < others->count; i++) {
		if (maps_had_file(maps, others->images[i]->path))
			defined |= follow_export(search, others->images[i], name);
	}
	if (!defined)
		found(search, LINK_UNKNOWN);
}

static void follow_stub(struct search *search, struct image *image, u64 slot)
{
	const char *name = image_import(image, slot);

	/* The first call goes by way of the loader. */
	if (!name || search->image->is_loader ||
	    (search->function && search->function == image_function(image, image->lazy_stubs)))
		found(search, LINK_POINTER);
	if (name && first_visit(search, name))
		follow_import(search, name);
}

static void follow(struct search *search, struct image *image, u64 addr)
{
	struct function *function = image_function(image, addr);
	const struct code *code = image_code(image, addr);
	const struct exits *exits;
	u64 slot;

	if (search->function ? function == search->function :
			       image == search->image && addr == search->stub)
		found(search, LINK_PROVEN);
	if (search->best == LINK_PROVEN)
		return;
	if (code && image->arch->plt_stub(code, addr, image->toc, &slot)) {
		follow_stub(search, image, slot);
		return;
	}
	if (!function) {
		found(search, LINK_UNKNOWN);
		return;
	}
	if (!first_visit(search, function))
		return;
	exits = exits_of(image, function);
	/* A jump table can lead to a part split off the function, which starts with a frame. */
	if (exits->tail_pointer || (exits->table && image == search->image && search->function &&
				    has_frame_at(image, search->function->start)))
		found(search, LINK_POINTER);
	for (size_t i = 0; i < exits->nr_targets; i++)
		follow(search, image, exits->targets[i]);
}

/* Can the function around @callee in @image have been running, due to return to @ret? */
enum link flow_link(const struct process *process, const struct place *ret, struct image *image,
		    u64 callee)
{
	static struct cached_link {
		const struct image *image;
		u64 addr;
		const void *goal;
		enum link link;
	} cache[CACHE_SIZE];
	const struct function *function;
	struct cached_link *slot;
	struct search search;
	struct insn call;
	const void *goal;
	u64 stub = 0;

	if (!flow_call_before(ret->image, ret->addr, &call))
		return LINK_NO_CALL;
	if (call.kind == INSN_OPAQUE)
		return LINK_UNKNOWN;
	if (call.indirect)
		return LINK_POINTER;
	function = image ? image_function(image, callee) : NULL;
	if (function)
		goal = function;
	else if (image && image_stub(image, callee, &stub))
		goal = code_at(image_code(image, callee), stub, 1);
	else
		return LINK_UNKNOWN;

	slot = &cache[mix((uintptr_t)goal, ret->addr) % CACHE_SIZE];
	if (slot->image == ret->image && slot->addr == ret->addr && slot->goal == goal)
		return slot->link;
	search = (struct search){
		.process = process,
		.image = image,
		.function = function,
		.stub = stub,
		.best = LINK_ELSEWHERE,
	};
	follow(&search, ret->image, call.target);
	/* A failure may be this process's alone, for want of a library. */
	if (search.best <= LINK_POINTER)
		*slot = (struct cached_link){ ret->image, ret->addr, goal, search.best };
	return search.best;
}
