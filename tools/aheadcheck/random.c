// SPDX-License-Identifier: GPL-2.0
/*
 * Compares single instructions of random bytes, which reach the rows and the values
 * that real programs do not. Parts of the inputs are hidden from the interpreter, so
 * an output that wrongly stays known is caught too. Only what it accepts is run.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "aheadcheck.h"

#define PICK(...)	({ const u64 of[] = { __VA_ARGS__ }; of[below(ARRAY_SIZE(of))]; })

/* CF, PF, AF, ZF, SF, DF and OF */
#define USER_FLAGS	0xcd5
#define WORDS		(PAGE_SIZE / 8)

/* Shared with the tracee */
static u8 *code;
static u64 *data;

static u64 vectors[16][4];
static unsigned int vector_words;
static bool hiding;

static u64 random_bits(void)
{
	return (u64)mrand48() << 32 | (u32)mrand48();
}

static unsigned int below(unsigned int limit)
{
	return lrand48() % limit;
}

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
	return below(2) ? random_value() : (u64)data + PAGE_SIZE / 2 + below(8) * PICK(1, 32, 32);
}

static void make_instruction(u8 *at)
{
	unsigned int form = below(8);

	for (int i = 0; i < 32; i++)
		at[i] = below(3) ? below(256) : PICK(0, 0, 0xff, 1);
	for (int i = 0; i < 12 && !below(6); i++)
		*at++ = PICK(0x66, 0x66, 0x67, 0x64, 0x65, 0x2e, 0x3e, 0xf0, 0xf2, 0xf3);
	if (form >= 3 && form < 6 && below(3))
		*at++ = PICK(0x66, 0x66, 0xf2, 0xf3);
	if (form < 6 && below(2))
		*at++ = 0x40 + below(16);

	if (form >= 3 && form < 6) {
		*at++ = 0x0f;
		if (!below(6))
			*at++ = PICK(0x38, 0x3a);
	} else if (form >= 6) {
		*at++ = form == 6 ? 0xc5 : 0xc4;
		if (form == 7)
			*at++ = below(8) << 5 | PICK(1, 2, 2, 3);
		/* Many instructions want no register in vvvv. */
		*at++ = below(256) | PICK(0, 0x78);
	}
	/* The BMI instructions are crowded into a few opcodes. */
	*at++ = form == 7 && !below(4) ? 0xf0 + below(8) : below(256);
	*at = below(256) | PICK(0, 0xc0);
}

static void make_registers(void)
{
	struct user_regs_struct *r = &tracee.regs;
	unsigned long long *general[] = {
		&r->rax, &r->rcx, &r->rdx, &r->rbx, &r->rsp, &r->rbp, &r->rsi, &r->rdi,
		&r->r8, &r->r9, &r->r10, &r->r11, &r->r12, &r->r13, &r->r14, &r->r15,
	};

	for (int i = 0; i < 16; i++) {
		*general[i] = random_register();
		for (int word = 0; word < 4; word++)
			vectors[i][word] = random_value();
	}
	r->eflags = (r->eflags & ~USER_FLAGS) | (random_bits() & USER_FLAGS);
	r->fs_base = 32;
	r->gs_base = 64;
	r->orig_rax = -1;
}

static void hide(struct look_ahead_value *value)
{
	u64 hidden = hiding && !below(3) ? PICK(-1, -1, ~0xffULL, 0xff, 1, 0x40, ~0ULL << 32) : 0;

	value->known &= ~hidden;
	value->bits ^= hidden & random_bits();
}

static void adjust(void)
{
	for (int i = 0; i < 16; i++) {
		hide(&leg.la.reg[i]);
		for (int word = 0; word < vector_words; word++) {
			leg.vector[i].word[word] = look_ahead_known(vectors[i][word]);
			hide(&leg.vector[i].word[word]);
		}
	}
	/* The direction flag is always known. */
	if (hiding)
		leg.la.reg[X86_LA_FLAGS].known &= random_bits() | 0x400;
}

static bool read_shared(struct look_ahead *la, void *to, u64 addr, unsigned int size,
			enum look_ahead_access access)
{
	bool is_code = access == LOOK_AHEAD_CODE;

	if (addr - (u64)(is_code ? (void *)code : data) >= PAGE_SIZE ||
	    (!is_code && hiding && !below(3)))
		return false;
	memcpy(to, (void *)addr, size);
	return true;
}

static void compare_untouched(const u64 *before)
{
	for (int i = 0; i < WORDS && !leg.la.last; i++) {
		u64 changed = data[i] ^ before[i];

		for (int n = 0; changed && n < leg.la.nr_stores; n++) {
			if (leg.la.store[n].addr == (u64)&data[i])
				changed &= ~leg.la.store[n].written;
		}
		if (changed)
			wrong("a store to %p was missed", &data[i]);
	}
}

/* Low, for 32-bit addresses, and with nothing within reach of a short offset. */
static void start_tracee(void)
{
	u8 *area = mmap(NULL, 5 * PAGE_SIZE, PROT_NONE, MAP_SHARED | MAP_ANONYMOUS | MAP_32BIT,
			-1, 0);

	code = area + PAGE_SIZE;
	data = (u64 *)(area + 3 * PAGE_SIZE);
	if (area == MAP_FAILED || mprotect(code, PAGE_SIZE, PROT_READ | PROT_EXEC) ||
	    mprotect(data, PAGE_SIZE, PROT_READ | PROT_WRITE))
		err(EXIT_TROUBLE, "cannot map memory for the tracee");
	tracee_fork();
	if (mprotect(code, PAGE_SIZE, PROT_READ | PROT_WRITE))
		err(EXIT_TROUBLE, "mprotect");
}

void check_random(unsigned long insns, unsigned long seed)
{
	unsigned long faults = 0, refused = 0;
	u64 before[WORDS];

	srand48(seed);
	start_tracee();
	leg.la.read = read_shared;
	vector_words = tracee_set_vectors(vectors);
	for (unsigned long round = 0; tally.insns < insns; round++) {
		for (int i = 0; round % 64 == 0 && i < WORDS; i++)
			before[i] = random_value();
		memcpy(data, before, PAGE_SIZE);
		make_registers();
		tracee.regs.rip = (u64)code + 256 + below(128);
		make_instruction((u8 *)tracee.regs.rip);
		hiding = !below(4);
		if (!foresee(1, adjust)) {
			refused++;
			continue;
		}

		tracee_set_regs();
		tracee_set_vectors(vectors);
		if (follow() == TRAPPED)
			compare_untouched(before);
		else
			faults++;
	}
	printf("%lu instructions agree; %lu more faulted, and %lu were refused\n", tally.insns,
	       faults, refused);
}
