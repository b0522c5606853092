// SPDX-License-Identifier: GPL-2.0
/*
 * The part of looking ahead that is the same for every instruction set
 *
 * A bit that is marked as known is what the CPU will compute, provided that the
 * memory which the leg reads changes only by the leg's own stores to the same
 * addresses. Another thread, a device or a second mapping can break that, and
 * the confirmation cannot notice a detour that leaves no trace in the registers.
 * So read() has to refuse the memory that others can write.
 *
 * Nothing here writes to the task, sleeps, or uses the rest of the kernel.
 */

#include <linux/array_size.h>
#include <linux/errno.h>
#include <linux/limits.h>
#include <linux/minmax.h>
#include <linux/perf_look_ahead.h>
#include <linux/string.h>
#include <asm/byteorder.h>

/*
 * A loop has no address that is visited only once, so a leg that fills its record
 * in one runs on to the loop's exit. If that is too far, each round costs a stop.
 * So that such a loop is not explored again at each of them, a record may spend
 * only this many instructions on code that its leg has already seen.
 */
#define PATIENCE	768

/*
 * A loop that outlasts that, fills the store buffer or enters the kernel is given up
 * at once for this many records.
 */
#define SHUN_TIMES	31

/*
 * Straight code of this many instructions is not worth interpreting. The leg stops
 * there, and the next one skims it: it finds only the end, where no register is known.
 */
#define LONG_BLOCK	128
/* A leg looks for such code after this many instructions without a taken branch. */
#define RUN_UP		16
#define PASSES_PER_WORK	4

#define WORD		8U
/* How far apart the same offsets of consecutive regions are in the filter */
#define VISITED_STRIDE	5063

static u8 *chain_of(struct look_ahead *la, u64 addr)
{
	return &la->chain[addr / LOOK_AHEAD_BLOCK % LOOK_AHEAD_CHAINS];
}

/* Find a store to the aligned word or block at @addr. Every access pays for itself here. */
static struct look_ahead_store *find_store(struct look_ahead *la, u64 addr, unsigned int size)
{
	la->work++;
	for (u8 nr = *chain_of(la, addr); nr; nr = la->store[nr].older) {
		if (la->store[nr].addr - addr < size)
			return &la->store[nr];
	}
	return NULL;
}

const u8 *__look_ahead_fetch(struct look_ahead *la, unsigned int *size)
{
	u64 offset = la->ip - la->code_addr;

	if (offset >= la->code_size || offset + *size > 2 * LOOK_AHEAD_BLOCK) {
		offset = la->ip % LOOK_AHEAD_BLOCK;
		la->code_addr = la->ip - offset;
		la->code_size = 0;
	}
	while (la->code_size < offset + *size) {
		u64 addr = la->code_addr + la->code_size;

		if (find_store(la, addr, LOOK_AHEAD_BLOCK) ||
		    !la->read(la, la->code + la->code_size, addr, LOOK_AHEAD_BLOCK,
			      LOOK_AHEAD_CODE)) {
			*size = la->code_size ? la->code_size - offset : 0;
			break;
		}
		la->code_size += LOOK_AHEAD_BLOCK;
	}
	return la->code + array_index_nospec(offset, 2 * LOOK_AHEAD_BLOCK);
}

static struct look_ahead_value load_word(struct look_ahead *la, u64 addr,
					 enum look_ahead_access access)
{
	const struct look_ahead_store *store = find_store(la, addr, WORD);
	struct look_ahead_value value;
	__le64 word;

	/* Where others can write, not even the leg's own store is sure to last. */
	if (!la->read(la, &word, addr, WORD, access))
		return LOOK_AHEAD_UNKNOWN;
	value = look_ahead_known(le64_to_cpu(word));
	if (store)
		look_ahead_insert(&value, store->value, 0, store->written);
	return value;
}

static struct look_ahead_value load(struct look_ahead *la, struct look_ahead_value addr,
				    unsigned int size, enum look_ahead_access access)
{
	unsigned int skip = addr.bits % WORD, first = WORD - skip;
	struct look_ahead_value value = LOOK_AHEAD_UNKNOWN;

	if (look_ahead_is_known(addr) && !la->last) {
		value = look_ahead_shift_down(load_word(la, addr.bits - skip, access), 8 * skip);
		if (size > first)
			look_ahead_insert(&value, load_word(la, addr.bits + first, access),
					  8 * first, ~look_ahead_mask(first));
	}
	return look_ahead_low(value, size);
}

/**
 * look_ahead_load() - read memory as the leg's stores have left it
 * @la:		the leg
 * @addr:	any address, without a tag
 * @size:	1 to 8 bytes
 *
 * Return: the bytes in little-endian order, extended with zeros.
 */
struct look_ahead_value look_ahead_load(struct look_ahead *la, struct look_ahead_value addr,
					unsigned int size)
{
	return load(la, addr, size, LOOK_AHEAD_DATA);
}

/* As look_ahead_load(), for the word that a return or an epilogue takes from the stack */
struct look_ahead_value look_ahead_load_saved(struct look_ahead *la, struct look_ahead_value addr)
{
	return load(la, addr, WORD, LOOK_AHEAD_SAVED);
}

static void store_in_word(struct look_ahead *la, u64 addr, unsigned int size,
			  struct look_ahead_value value)
{
	unsigned int skip = addr % WORD;
	struct look_ahead_store *store = find_store(la, addr - skip, WORD);
	u64 mask = look_ahead_mask(size) << 8 * skip;

	if (!store) {
		if (la->nr_stores == LOOK_AHEAD_STORES) {
			look_ahead_lose_memory(la);
			return;
		}
		store = &la->store[++la->nr_stores];
		*store = (struct look_ahead_store){ .addr = addr - skip };
		store->older = *chain_of(la, addr);
		*chain_of(la, addr) = la->nr_stores;
	}
	store->written |= mask;
	look_ahead_insert(&store->value, value, 8 * skip, mask);
	if (addr - la->code_addr < la->code_size)
		la->code_size = 0;
}

/**
 * look_ahead_store() - note a store, without making it
 * @la:		the leg
 * @addr:	any address, without a tag
 * @size:	1 to 8 bytes
 * @value:	the bytes in little-endian order
 */
void look_ahead_store(struct look_ahead *la, struct look_ahead_value addr, unsigned int size,
		      struct look_ahead_value value)
{
	unsigned int first = WORD - addr.bits % WORD;

	if (!look_ahead_is_known(addr)) {
		look_ahead_lose_memory(la);
		return;
	}
	store_in_word(la, addr.bits, min(size, first), value);
	if (size > first)
		store_in_word(la, addr.bits + first, size - first,
			      look_ahead_shift_down(value, 8 * first));
}

/*
 * Within a region that is as large as the filter, neighbouring addresses have
 * neighbouring bits. Addresses that share a bit just rule out a stop.
 */
static unsigned int visited_bit(u64 ip)
{
	return (ip + ip / LOOK_AHEAD_VISITED_BITS * VISITED_STRIDE) % LOOK_AHEAD_VISITED_BITS;
}

/* Has the leg been to any of the @count addresses from @ip on? There must be fewer than 64. */
static bool has_visited(const struct look_ahead *la, u64 ip, unsigned int count)
{
	unsigned int nr = visited_bit(ip), bit = nr % 64;
	u64 next = la->visited[(nr / 64 + 1) % ARRAY_SIZE(la->visited)];

	return (la->visited[nr / 64] >> bit | next << 1 << (63 - bit)) & (BIT_ULL(count) - 1);
}

/* Returns true only on the first visit. */
static bool visit(struct look_ahead *la)
{
	unsigned int nr = visited_bit(la->ip);
	u64 *word = &la->visited[nr / 64], bit = BIT_ULL(nr % 64);
	bool first = !(*word & bit);

	*word |= bit;
	return first;
}

/**
 * look_ahead_keep_stop() - prepare for an instruction after which there may be no stop
 * @la:		the leg, whose registers the instruction has yet to change
 *
 * Most instructions move the stop on, so its registers are copied only now.
 */
void look_ahead_keep_stop(struct look_ahead *la)
{
	if (la->at_stop)
		memcpy(la->stop.reg, la->reg, la->arch->nr_regs * sizeof(*la->reg));
	la->at_stop = false;
}

/**
 * look_ahead_take() - follow the branch at the leg's ip
 * @la:		the leg, whose registers the branch has yet to change
 * @to:		its target
 * @type:	its PERF_BR_* type
 */
void look_ahead_take(struct look_ahead *la, u64 to, unsigned int type)
{
	if (has_visited(la, to, 1))
		look_ahead_keep_stop(la);
	la->branch[la->taken++] = (struct look_ahead_branch){ la->ip, to, type };
	la->ip = to;
}

static bool may_equal(const struct look_ahead *la, const struct look_ahead_value *foreseen,
		      const u64 *regs)
{
	for (unsigned int i = 0; i < la->arch->nr_regs; i++) {
		if ((regs[i] ^ foreseen[i].bits) & foreseen[i].known)
			return false;
	}
	return true;
}

static void shun_loop(struct look_ahead *la)
{
	struct look_ahead_shunned *shunned = &la->shunned[la->loop % LOOK_AHEAD_LOOPS];

	*shunned = (struct look_ahead_shunned){ la->loop, SHUN_TIMES };
	la->patience = 0;
}

/* The leg has come to an instruction again. */
static bool may_go_round(struct look_ahead *la)
{
	if (!la->loop && la->taken && la->patience) {
		struct look_ahead_shunned *shunned;

		la->loop = la->branch[la->taken - 1].to;
		shunned = &la->shunned[la->loop % LOOK_AHEAD_LOOPS];
		if (shunned->loop == la->loop && shunned->times) {
			shunned->times--;
			la->patience = 0;
		}
	}
	if (!la->patience)
		return false;
	if (!--la->patience)
		shun_loop(la);
	return true;
}

static bool may_fall_into_visited(const struct look_ahead *la)
{
	u64 furthest = la->ip + LOOK_AHEAD_LONGEST_STEP;

	return furthest / LOOK_AHEAD_VISITED_BITS != la->ip / LOOK_AHEAD_VISITED_BITS ||
	       has_visited(la, la->ip + 1, LOOK_AHEAD_LONGEST_STEP);
}

static void set_stop(struct look_ahead *la, unsigned int insns)
{
	la->stop.ip = la->ip;
	la->stop.insns = insns;
	la->stop.taken = la->taken;
	la->at_stop = true;
	if (may_fall_into_visited(la))
		look_ahead_keep_stop(la);
}

static void begin(struct look_ahead *la, u64 ip, const u64 *regs)
{
	la->start = ip;
	la->idles = false;
	la->loop = 0;
	la->ip = ip;
	for (unsigned int i = 0; i < la->arch->nr_regs; i++)
		la->reg[i] = look_ahead_known(regs[i]);
	la->stop.insns = 0;
	la->at_stop = false;
	la->work = 0;
	la->atomic = false;
	la->last = false;
	la->taken = 0;
	la->nr_stores = 0;
	memset(la->chain, 0, sizeof(la->chain));
	la->code_size = 0;
	if (la->arch->begin)
		la->arch->begin(la);
}

static bool step(struct look_ahead *la)
{
	if (la->work >= LOOK_AHEAD_BUDGET || la->last || la->taken == LOOK_AHEAD_BRANCHES ||
	    !la->arch->step(la))
		return false;
	la->work++;
	return true;
}

/* Count up to @most instructions from @at that have no branch, and move it past them. */
static unsigned int measure_straight(struct look_ahead *la, u64 *at, unsigned int most)
{
	unsigned int count = 0;

	swap(la->ip, *at);
	while (count < most && la->work < LOOK_AHEAD_BUDGET && la->arch->pass(la))
		la->work += ++count % PASSES_PER_WORK == 0;
	swap(la->ip, *at);
	return count;
}

/* If the leg starts with a long block, move its stop to the end of that. */
static bool skim(struct look_ahead *la)
{
	u64 end = la->start;
	unsigned int count = measure_straight(la, &end, UINT_MAX);

	if (count < LONG_BLOCK)
		return false;
	la->stop.ip = end;
	la->stop.insns = count;
	memset(la->stop.reg, 0, sizeof(la->stop.reg));
	la->at_stop = false;
	return true;
}

/* Is the leg in a long block? If not, the number of instructions until it asks again is @wait. */
static bool meets_long_block(struct look_ahead *la, unsigned int *wait)
{
	u64 end = la->ip;
	unsigned int count = measure_straight(la, &end, LONG_BLOCK);

	*wait = count + RUN_UP;
	return count == LONG_BLOCK;
}

/**
 * look_ahead_new_record() - prepare for the legs of one sample
 * @la:		the leg
 * @exact:	the task must stop where the record ends, even if that is in a loop
 */
void look_ahead_new_record(struct look_ahead *la, bool exact)
{
	la->patience = exact ? 0 : PATIENCE;
}

/**
 * look_ahead_is_straight() - foresee whether a task runs on without a branch
 * @la:		a leg that is not under way
 * @ip:		the instruction that the task will run next
 * @regs:	its registers
 * @bytes:	a length of code
 *
 * Return: true if no instruction that starts within @bytes is a taken branch.
 */
bool look_ahead_is_straight(struct look_ahead *la, u64 ip, const u64 *regs, unsigned int bytes)
{
	begin(la, ip, regs);
	while (step(la) && !la->taken) {
		if (la->ip - ip > bytes)
			return true;
	}
	return false;
}

/**
 * look_ahead_run() - foresee a leg, and choose its stop
 * @la:		the leg
 * @ip:		the instruction that the task will run next
 * @regs:	its registers
 * @wanted:	how many more branches the record needs
 *
 * Return: false if there is no stop, as when the first instruction is not understood.
 */
bool look_ahead_run(struct look_ahead *la, u64 ip, const u64 *regs, unsigned int wanted)
{
	unsigned int insns = 0, wait = RUN_UP;

	begin(la, ip, regs);
	memset(la->visited, 0, sizeof(la->visited));
	if (!la->arch->passes_start)
		visit(la);
	while (step(la)) {
		insns++;
		if (la->ip == ip && may_equal(la, la->reg, regs))
			la->idles = true;
		if (!visit(la)) {
			if (!may_go_round(la))
				break;
		} else if (!la->atomic) {
			if (la->taken && la->ip == la->branch[la->taken - 1].to)
				wait = RUN_UP;
			/* The rest of the path may have no address that is new. */
			set_stop(la, insns);
			if (la->taken >= wanted)
				break;
			if (!--wait && ((!la->taken && skim(la)) || meets_long_block(la, &wait)))
				break;
		}
	}
	look_ahead_keep_stop(la);
	if (la->taken == LOOK_AHEAD_BRANCHES ||
	    (la->loop && (la->work >= LOOK_AHEAD_BUDGET || la->nr_stores == LOOK_AHEAD_STORES)))
		shun_loop(la);
	return la->stop.insns;
}

/**
 * look_ahead_confirm() - compare the task with what was foreseen
 * @la:		the leg
 * @ip:		where the task has stopped
 * @regs:	its registers
 *
 * Return: how many entries of @la->branch have run, or -ESTALE to drop the leg.
 */
int look_ahead_confirm(const struct look_ahead *la, u64 ip, const u64 *regs)
{
	const struct look_ahead_stop *stop = &la->stop;

	if (!stop->insns || ip != stop->ip || !may_equal(la, stop->reg, regs))
		return -ESTALE;
	return stop->taken;
}

/**
 * look_ahead_locate() - find a task that has entered the kernel short of the stop
 * @la:		the leg
 * @ip:		where the task is
 * @taken:	gets the number of branches before the leg first comes to @ip, or 0
 *
 * Return: true if the leg passes @ip exactly once, so that no more have run.
 */
bool look_ahead_locate(struct look_ahead *la, u64 ip, unsigned int *taken)
{
	unsigned int passes = 0;

	*taken = 0;
	for (unsigned int i = la->stop.taken + 1; i--; ) {
		u64 first = i ? la->branch[i - 1].to : la->start;
		u64 last = i < la->stop.taken ? la->branch[i].from : la->stop.ip;

		if (ip >= first && ip <= last) {
			*taken = i;
			passes++;
		}
	}
	/* An interrupt is seldom in the same place again, but a page fault is. */
	if (passes > 1 && ip != la->start)
		shun_loop(la);
	return passes == 1;
}
