// SPDX-License-Identifier: GPL-2.0
/*
 * The part of looking ahead that is the same for every instruction set
 *
 * A bit that is marked as known is what the CPU will compute, provided that the
 * memory which the leg reads changes only by the leg's own stores to the same
 * addresses. Another thread, a device or a second mapping can break that. The
 * confirmation notices if the task then misses the stop, or if a known register
 * differs there. It cannot notice a detour that leaves no such trace, so where
 * that matters, read() has to refuse the memory that others can write.
 *
 * Nothing here writes to the task, sleeps, or uses the rest of the kernel.
 */

#include <linux/errno.h>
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

#define WORD		8U

static u64 block_bit(u64 addr)
{
	return BIT_ULL(addr / LOOK_AHEAD_BLOCK % 64);
}

/* Find a store to the aligned word or block at @addr. Every access pays for itself here. */
static struct look_ahead_store *find_store(struct look_ahead *la, u64 addr, unsigned int size)
{
	la->work++;
	if (!(la->stored & block_bit(addr)))
		return NULL;
	for (unsigned int i = la->nr_stores; i--; ) {
		if (la->store[i].addr - addr < size)
			return &la->store[i];
	}
	return NULL;
}

/**
 * look_ahead_fetch() - get the code at the leg's ip
 * @la:		the leg
 * @size:	the bytes wanted, which is lowered to those that could be read
 *
 * Code that the leg has stored to counts as unreadable.
 *
 * Return: the bytes, which last until the next call.
 */
const u8 *look_ahead_fetch(struct look_ahead *la, unsigned int *size)
{
	u64 offset = la->ip - la->code_addr;

	if (offset >= la->code_size || offset + *size > sizeof(la->code)) {
		offset = la->ip % LOOK_AHEAD_BLOCK;
		la->code_addr = la->ip - offset;
		la->code_size = 0;
	}
	while (la->code_size < offset + *size) {
		u64 addr = la->code_addr + la->code_size;

		if (find_store(la, addr, LOOK_AHEAD_BLOCK) ||
		    !la->read(la, la->code + la->code_size, addr, LOOK_AHEAD_BLOCK, true)) {
			*size = la->code_size ? la->code_size - offset : 0;
			break;
		}
		la->code_size += LOOK_AHEAD_BLOCK;
	}
	return la->code + offset;
}

static struct look_ahead_value load_word(struct look_ahead *la, u64 addr)
{
	const struct look_ahead_store *store = find_store(la, addr, WORD);
	struct look_ahead_value value = LOOK_AHEAD_UNKNOWN;
	__le64 word;

	if (store && store->written == ~0ULL)
		return store->value;
	if (la->read(la, &word, addr, WORD, false))
		value = look_ahead_known(le64_to_cpu(word));
	if (store)
		look_ahead_insert(&value, store->value, 0, store->written);
	return value;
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
	unsigned int skip = addr.bits % WORD, first = WORD - skip;
	struct look_ahead_value value = LOOK_AHEAD_UNKNOWN;

	if (look_ahead_is_known(addr) && !la->last) {
		value = look_ahead_shift_down(load_word(la, addr.bits - skip), 8 * skip);
		if (size > first)
			look_ahead_insert(&value, load_word(la, addr.bits + first), 8 * first,
					  ~look_ahead_mask(first));
	}
	return look_ahead_low(value, size);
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
		store = &la->store[la->nr_stores++];
		*store = (struct look_ahead_store){ .addr = addr - skip };
		la->stored |= block_bit(addr);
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

/**
 * look_ahead_take() - follow the branch at the leg's ip
 * @la:		the leg
 * @to:		its target
 * @type:	its PERF_BR_* type
 */
void look_ahead_take(struct look_ahead *la, u64 to, unsigned int type)
{
	if (la->taken < la->wanted)
		la->branch[la->taken] = (struct look_ahead_branch){ la->ip, to, type };
	la->taken++;
	la->ip = to;
}

/* Returns true only on the first visit. Addresses that share a bit just rule out a stop. */
static bool visit(struct look_ahead *la)
{
	unsigned int nr = (la->ip ^ la->ip / LOOK_AHEAD_VISITED_BITS) % LOOK_AHEAD_VISITED_BITS;
	u64 *word = &la->visited[nr / 64], bit = BIT_ULL(nr % 64);
	bool first = !(*word & bit);

	*word |= bit;
	return first;
}

static void set_stop(struct look_ahead *la, unsigned int insns)
{
	la->stop.ip = la->ip;
	la->stop.insns = insns;
	la->stop.taken = la->taken;
	memcpy(la->stop.reg, la->reg, la->arch->nr_regs * sizeof(*la->reg));
}

static void begin(struct look_ahead *la, u64 ip, const u64 *regs, unsigned int wanted)
{
	la->ip = ip;
	for (unsigned int i = 0; i < la->arch->nr_regs; i++)
		la->reg[i] = look_ahead_known(regs[i]);
	la->stop.insns = 0;
	la->work = 0;
	la->atomic = false;
	la->last = false;
	la->wanted = min_t(unsigned int, wanted, LOOK_AHEAD_BRANCHES);
	la->taken = 0;
	la->nr_stores = 0;
	la->stored = 0;
	la->code_size = 0;
	memset(la->visited, 0, sizeof(la->visited));
	if (!la->arch->passes_start)
		visit(la);
	if (la->arch->begin)
		la->arch->begin(la);
}

/**
 * look_ahead_new_record() - prepare for the legs of one sample
 * @la:		the leg
 */
void look_ahead_new_record(struct look_ahead *la)
{
	la->patience = PATIENCE;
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
	unsigned int insns = 0;

	begin(la, ip, regs, wanted);
	while (la->work < LOOK_AHEAD_BUDGET && !la->last && la->arch->step(la)) {
		insns++;
		la->work++;
		if (!visit(la)) {
			if (!la->patience)
				break;
			la->patience--;
		} else if (!la->atomic) {
			/* The rest of the path may have no address that is new. */
			set_stop(la, insns);
			if (la->taken >= la->wanted)
				break;
		}
	}
	return la->stop.insns;
}

/**
 * look_ahead_confirm() - compare the task with what was foreseen
 * @la:		the leg
 * @ip:		where the task has stopped
 * @regs:	its registers
 *
 * Return: how many entries of @la->branch to report, or -ESTALE to drop the leg.
 */
int look_ahead_confirm(const struct look_ahead *la, u64 ip, const u64 *regs)
{
	const struct look_ahead_stop *stop = &la->stop;

	if (!stop->insns || ip != stop->ip)
		return -ESTALE;
	for (unsigned int i = 0; i < la->arch->nr_regs; i++) {
		if ((regs[i] ^ stop->reg[i].bits) & stop->reg[i].known)
			return -ESTALE;
	}
	return min(stop->taken, la->wanted);
}
