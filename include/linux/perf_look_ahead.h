/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Finding a task's next branches without a trap at each of them
 *
 * A leg is the path that an interpreter foresees from the task's real registers.
 * It is a prediction until the CPU has run to the leg's stop:
 *
 *	look_ahead_new_record()
 *	until the record is full:
 *		look_ahead_run()	if that fails, step one instruction
 *		let the task run until it reaches stop.ip
 *		look_ahead_confirm()	and only now, report the branches
 *
 * The caller must drop a leg if anything diverts the task on the way, such as a
 * signal or an rseq abort, and if the stop does not come soon.
 */
#ifndef _LINUX_PERF_LOOK_AHEAD_H
#define _LINUX_PERF_LOOK_AHEAD_H

#include <linux/bits.h>
#include <linux/nospec.h>
#include <linux/types.h>

/* Enough for 32 general registers, the flags, and those that branches use */
#define LOOK_AHEAD_REGS		40
#define LOOK_AHEAD_BRANCHES	256
#define LOOK_AHEAD_STORES	96
#define LOOK_AHEAD_CHAINS	64
/* A leg ends with the instruction that brings its work to this. */
#define LOOK_AHEAD_BUDGET	2048
/* The furthest that a step may move the ip without a branch */
#define LOOK_AHEAD_LONGEST_STEP	15
/* Code is read in aligned blocks of this size. */
#define LOOK_AHEAD_BLOCK	64
/* A decoder may look this far from an instruction's start, and check its length afterwards. */
#define LOOK_AHEAD_OVERRUN	48
#define LOOK_AHEAD_LOOPS	61
#define LOOK_AHEAD_VISITED_BITS	8192

/**
 * struct look_ahead_value - the contents of a register, or of up to 8 bytes of memory
 * @bits:	the value, which means nothing outside @known
 * @known:	the bits that are certain
 */
struct look_ahead_value {
	u64 bits;
	u64 known;
};

#define LOOK_AHEAD_UNKNOWN	((struct look_ahead_value){})

static inline struct look_ahead_value look_ahead_known(u64 bits)
{
	return (struct look_ahead_value){ bits, ~0ULL };
}

static inline bool look_ahead_is_known(struct look_ahead_value value)
{
	return value.known == ~0ULL;
}

/* The bits of a value of 1 to 8 bytes */
static inline u64 look_ahead_mask(unsigned int size)
{
	return ~0ULL >> (64 - 8 * size);
}

/* Cut a value to @size bytes, and extend it with zeros. */
static inline struct look_ahead_value look_ahead_low(struct look_ahead_value value,
						     unsigned int size)
{
	u64 mask = look_ahead_mask(size);

	return (struct look_ahead_value){ value.bits & mask, value.known | ~mask };
}

/* Replace the bits of @to that are in @mask with those of @from << @shift. */
static inline void look_ahead_insert(struct look_ahead_value *to, struct look_ahead_value from,
				     unsigned int shift, u64 mask)
{
	to->bits = (to->bits & ~mask) | (from.bits << shift & mask);
	to->known = (to->known & ~mask) | (from.known << shift & mask);
}

static inline struct look_ahead_value look_ahead_shift_down(struct look_ahead_value value,
							    unsigned int shift)
{
	return (struct look_ahead_value){ value.bits >> shift, value.known >> shift };
}

enum look_ahead_access {
	LOOK_AHEAD_CODE,
	LOOK_AHEAD_DATA,
	/* A return address or a register that a function has saved on its stack */
	LOOK_AHEAD_SAVED,
};

struct look_ahead;

/**
 * struct look_ahead_arch - an instruction set
 * @nr_regs:	how many registers the caller supplies, in an order of its own
 * @passes_start: the back end can set a stop on the instruction that it returns to,
 *		and have it strike only the next time round, as x86's resume flag does
 * @begin:	optional; resets any state of its own at the start of a leg
 * @step:	interprets the instruction at the leg's ip, and moves that on. It
 *		returns false if it cannot tell what runs next, and must then have
 *		changed no register, since they may be those of the stop.
 *		It need compute nothing, so long as it forgets every output.
 * @pass:	only moves the ip on, and is much quicker. It returns false, with nothing
 *		changed, unless the instruction is sure to lead to the next, and a stop
 *		may be put there.
 */
struct look_ahead_arch {
	unsigned int nr_regs;
	bool passes_start;
	void (*begin)(struct look_ahead *la);
	bool (*step)(struct look_ahead *la);
	bool (*pass)(struct look_ahead *la);
};

struct look_ahead_branch {
	u64 from;
	u64 to;
	unsigned int type;	/* PERF_BR_* */
};

/**
 * struct look_ahead_store - an aligned word that the leg has stored to
 * @addr:	its address
 * @written:	the bits that were stored
 * @value:	what they hold
 * @older:	the next store in its chain, or 0
 */
struct look_ahead_store {
	u64 addr;
	u64 written;
	struct look_ahead_value value;
	u8 older;
};

/**
 * struct look_ahead_stop - where a leg ends
 * @ip:		an address that the leg does not pass on the way there
 * @insns:	the number of instructions before it
 * @taken:	and of taken branches, which exceeds those wanted if a loop had to end first
 * @reg:	the registers there
 */
struct look_ahead_stop {
	u64 ip;
	unsigned int insns;
	unsigned int taken;
	struct look_ahead_value reg[LOOK_AHEAD_REGS];
};

struct look_ahead_shunned {
	u64 loop;
	unsigned int times;
};

/**
 * struct look_ahead - a leg; too large for the stack
 * @arch:	set by the caller
 * @read:	set by the caller, and the only access to the task's memory. It copies
 *		a naturally aligned word, or block of code, from any address at all. It
 *		must refuse whatever is not plain user memory that is present, or may be
 *		changed by anything but the leg. To refuse more costs only more stops.
 *		The stores of a block that is only skimmed are not seen, so the caller
 *		must check that writable code is still the same afterwards.
 * @start:	the leg's first instruction
 * @idles:	it may come back there with the same registers
 * @stop:	the result of look_ahead_run()
 * @branch:	the taken branches, oldest first
 * @work:	what the leg cost: its instructions, and the words and blocks that they touched
 * @ip:		the next instruction to interpret
 * @reg:	the registers before it
 * @atomic:	set by @arch while a trap would disturb the task, as it would between
 *		a load-exclusive and its store. No stop is put there, so @arch calls
 *		look_ahead_keep_stop() first.
 * @at_stop:	the leg has not moved from @stop, whose registers are still only in @reg
 * @last:	a store could not be followed, so the leg ends after this instruction
 * @taken:	how many branches the leg has taken
 * @patience:	how many more instructions of this record may be ones seen before
 * @loop:	the last branch target before the leg first repeated itself, or 0
 * @shunned:	loops that were not worth following to their exits, by @loop
 * @nr_stores:	the used part of @store
 * @chain:	by a hash of the block of memory, its newest store, or 0
 * @store:	the store buffer, from index 1
 * @code_addr:	where @code came from
 * @code:	the blocks around @ip
 * @code_size:	how much of that is valid
 * @visited:	a filter with a bit for each instruction's address
 */
struct look_ahead {
	const struct look_ahead_arch *arch;
	bool (*read)(struct look_ahead *la, void *to, u64 addr, unsigned int size,
		     enum look_ahead_access access);

	u64 start;
	bool idles;
	struct look_ahead_stop stop;
	struct look_ahead_branch branch[LOOK_AHEAD_BRANCHES];
	unsigned int work;

	u64 ip;
	struct look_ahead_value reg[LOOK_AHEAD_REGS];
	bool atomic;

	bool at_stop;
	bool last;
	unsigned int taken;
	unsigned int patience;
	u64 loop;
	struct look_ahead_shunned shunned[LOOK_AHEAD_LOOPS];
	u8 nr_stores;
	u8 chain[LOOK_AHEAD_CHAINS];
	struct look_ahead_store store[1 + LOOK_AHEAD_STORES];
	u64 code_addr;
	u8 code[2 * LOOK_AHEAD_BLOCK + LOOK_AHEAD_OVERRUN];
	unsigned int code_size;
	u64 visited[LOOK_AHEAD_VISITED_BITS / 64];
};

/* For the back end */
void look_ahead_new_record(struct look_ahead *la, bool exact);
bool look_ahead_is_straight(struct look_ahead *la, u64 ip, const u64 *regs, unsigned int bytes);
bool look_ahead_run(struct look_ahead *la, u64 ip, const u64 *regs, unsigned int wanted);
int look_ahead_confirm(const struct look_ahead *la, u64 ip, const u64 *regs);
bool look_ahead_locate(struct look_ahead *la, u64 ip, unsigned int *taken);

/* For the interpreter */
const u8 *__look_ahead_fetch(struct look_ahead *la, unsigned int *size);
struct look_ahead_value look_ahead_load(struct look_ahead *la, struct look_ahead_value addr,
					unsigned int size);
struct look_ahead_value look_ahead_load_saved(struct look_ahead *la, struct look_ahead_value addr);
void look_ahead_store(struct look_ahead *la, struct look_ahead_value addr, unsigned int size,
		      struct look_ahead_value value);
void look_ahead_keep_stop(struct look_ahead *la);
void look_ahead_take(struct look_ahead *la, u64 to, unsigned int type);

/**
 * look_ahead_fetch() - get the code at the leg's ip
 * @la:		the leg
 * @size:	the bytes wanted, which is lowered to those that could be read
 *
 * Code that the leg has stored to counts as unreadable.
 *
 * Return: the bytes, which last until the next call.
 */
static inline const u8 *look_ahead_fetch(struct look_ahead *la, unsigned int *size)
{
	u64 offset = la->ip - la->code_addr;

	if (offset < la->code_size && offset + *size <= la->code_size)
		return la->code + array_index_nospec(offset, 2 * LOOK_AHEAD_BLOCK);
	return __look_ahead_fetch(la, size);
}

/* The instruction may store anywhere, even to the code that follows it. */
static inline void look_ahead_lose_memory(struct look_ahead *la)
{
	la->last = true;
}

#endif /* _LINUX_PERF_LOOK_AHEAD_H */
