// SPDX-License-Identifier: GPL-2.0
/*
 * Compares random instructions one at a time, which reach the rows and the values
 * that real programs do not. Parts of the inputs are hidden from the interpreter, so
 * an output that wrongly stays known is caught too. Only what it accepts is run.
 */
#include <err.h>
#include <stdio.h>
#include <sys/mman.h>

#include "aheadcheck.h"
#include "generate.h"

#define DATA_WORDS	(SMALL_PAGE / 8)
/* Low, for 32-bit addresses, and with nothing within reach of a short offset */
#define AREA		0x40000000
#define SPACING		0x10000

/* Shared with the tracee */
static u8 *code;
static u64 *data;

static u64 words[NR_WORDS];
static bool hiding;

static u64 random_value(void)
{
	switch (below(5)) {
	case 0:
		return below(70);
	case 1:
		return (PICK(0, BIT(7), BIT(15), BIT(31), BIT(63)) << below(2)) - below(2);
	case 2:
		return random_bits() & 0x8101810181018101;
	case 3:
		return (s64)random_bits() >> below(64);
	}
	return random_bits();
}

static u64 random_register(void)
{
	return below(2) ? random_value() : (u64)data + SMALL_PAGE / 2 + below(8) * PICK(1, 32, 32);
}

static void hide(struct look_ahead_value *value)
{
	u64 hidden = hiding && !below(3) ? PICK(-1, -1, ~0xffULL, 0xff, 1, 0x40, ~0ULL << 32) : 0;

	value->known &= ~hidden;
	value->bits ^= hidden & random_bits();
}

static void adjust(void)
{
	for (int i = 0; i < NR_GENERAL; i++)
		hide(&leg.la.reg[i]);
	for (int i = 0; i < NR_WORDS; i++) {
		if (cpu_has_word(i))
			*leg_word(&leg, i) = look_ahead_known(words[i]);
		hide(leg_word(&leg, i));
	}
	if (hiding)
		leg.la.reg[FLAGS_REG].known &= random_bits() | ALWAYS_KNOWN_FLAGS;
}

static bool read_shared(struct look_ahead *la, void *to, u64 addr, unsigned int size,
			enum look_ahead_access access)
{
	bool is_data = access != LOOK_AHEAD_CODE;

	if (addr - (u64)code >= SMALL_PAGE && !(is_data && addr - (u64)data < SMALL_PAGE))
		return false;
	if (is_data && hiding && !below(3))
		return false;
	memcpy(to, (void *)addr, size);
	return true;
}

static void compare_untouched(const u64 *before)
{
	for (int i = 0; i < DATA_WORDS && !leg.la.last; i++) {
		u64 changed = data[i] ^ before[i];

		for (int n = 1; changed && n <= leg.la.nr_stores; n++) {
			if (leg.la.store[n].addr == (u64)&data[i])
				changed &= ~leg.la.store[n].written;
		}
		if (changed)
			wrong("a store to %p was missed", &data[i]);
	}
}

static void start_tracee(void)
{
	u8 *area = mmap((void *)AREA, 5 * SPACING, PROT_NONE,
			MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);

	code = area + SPACING;
	data = (u64 *)(area + 3 * SPACING);
	if (area == MAP_FAILED || mprotect(code, SMALL_PAGE, PROT_READ | PROT_EXEC) ||
	    mprotect(data, SMALL_PAGE, PROT_READ | PROT_WRITE))
		err(EXIT_TROUBLE, "cannot map memory for the tracee");
	tracee_fork();
	if (mprotect(code, SMALL_PAGE, PROT_READ | PROT_WRITE))
		err(EXIT_TROUBLE, "mprotect");
}

void check_random(unsigned long insns, unsigned long seed)
{
	unsigned long faults = 0, refused = 0;
	u64 before[DATA_WORDS], regs[NR_REGS];

	srand48(seed);
	start_tracee();
	leg.la.read = read_shared;
	for (unsigned long round = 0; tally.insns < insns; round++) {
		u8 *ip = code + 256;
		unsigned int count;

		for (int i = 0; round % 64 == 0 && i < DATA_WORDS; i++)
			before[i] = random_value();
		memcpy(data, before, SMALL_PAGE);
		for (int i = 0; i < NR_REGS; i++)
			regs[i] = i == FLAGS_REG ? random_bits() : random_register();
		for (int i = 0; i < NR_WORDS; i++)
			words[i] = round % 16 && below(8) ? words[i] : random_value();
		count = generate(&ip, regs);
		__builtin___clear_cache((char *)ip, (char *)ip + TRUTH_BYTES);
		/* The CPU will not take every value, as in the flags. */
		cpu_set_regs((u64)ip, regs);
		hiding = !below(4);
		if (!foresee(count, adjust)) {
			refused++;
			continue;
		}

		cpu_set_words(words);
		if (follow() == TRAPPED)
			compare_untouched(before);
		else
			faults++;
	}
	printf("%lu instructions agree; %lu more faulted, and %lu were refused\n", tally.insns,
	       faults, refused);
}
