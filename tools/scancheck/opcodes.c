// SPDX-License-Identifier: GPL-2.0
/*
 * Check the scanner's instruction table against the CPU: execute each opcode
 * that it lets the scanner pass, and see that it neither branches nor changes
 * any of %r4 to %r15 that the table leaves out.
 */
#include <err.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "insn.h"

#define ROUNDS		12
#define DATA		0x10000000UL
#define DATA_SIZE	(4UL << 20)

static sigjmp_buf back;
static mcontext_t after;
static int caught;
static u8 *page;
static void *thread_pointer;	/* in access registers, which some instructions change */

static void trap(int signo, siginfo_t *info, void *context)
{
	(void)info;
	asm volatile("lam 0,1,%0" : : "Q" (thread_pointer) : "memory");
	after = ((ucontext_t *)context)->uc_mcontext;
	caught = signo;
	siglongjmp(back, 1);
}

/* Returns whether the instruction ran to its end. */
static bool execute(const u8 *insn, unsigned int length, const unsigned long *gprs)
{
	/* lmg %r0,%r15,0(%r2), and then zeroes */
	static const u8 load_all[14] = { 0xeb, 0x0f, 0x20, 0x00, 0x00, 0x04 };
	u8 *slot = page + 6;

	memcpy(page, load_all, sizeof(load_all));
	memcpy(slot, insn, length);
	if (!sigsetjmp(back, 0))
		((void (*)(const unsigned long *))page)(gprs);
	__builtin_s390_sfpc(0);
	/* The zeroes that follow are an illegal instruction of two bytes. */
	if (after.psw.addr - (unsigned long)slot > length + 2)
		errx(1, "%012llx branches", uinsn_bits(insn) >> 16);
	return caught == SIGILL && after.psw.addr == (unsigned long)slot + length + 2;
}

static bool must_try(unsigned int op, const u8 *insn)
{
	unsigned int first = insn[0], two = uinsn_bits(insn) >> 48;

	/* ex would run the data, a transaction would outlive the test, csst aborts QEMU 10.0. */
	return uinsn_kind(op) != UINSN_UNKNOWN && uinsn_kind(op) < UINSN_BRC && first != 0x44 &&
	       two != 0xe560 && two != 0xe561 && (two & 0xff0f) != 0xc802;
}

/* Fields are random, but every other round suits instructions that want pairs and no masks. */
static void make_insn(u8 *insn, unsigned int first, unsigned int rest, int round)
{
	const struct uinsn_group *group = &uinsn_groups[first];

	for (int i = 1; i < 8; i++)
		insn[i] = random() & (round & 1 ? 0xff : 0xee);
	if (!(round & 1) && group->length == 4 && group->byte == 1 && group->mask == 0xff)
		insn[2] &= round & 2 ? 0xe0 : 0;
	/* Vector instructions never get masks: QEMU 10.0 aborts on some reserved values. */
	if ((!(round & 1) && group->length == 6) || first == 0xe6 || first == 0xe7) {
		insn[3] &= 0xf0;
		insn[4] = 0;
	}
	/* A relative operand is in the page before. */
	if (first == 0xc4 || first == 0xc6)
		memcpy(insn + 2, "\xff\xff\xfc\x01", 4);
	insn[0] = first;
	insn[group->byte] = (insn[group->byte] & ~group->mask) | rest;
}

/* Returns the number of rounds that completed. */
static int try_opcode(unsigned int first, unsigned int rest, int *faults)
{
	int completed = 0;

	for (int round = 0; round < ROUNDS; round++) {
		unsigned long gprs[16];
		unsigned int op, allowed;
		u8 insn[8];

		make_insn(insn, first, rest, round);
		op = uinsn_op(insn);
		if (!must_try(op, insn))
			return -1;
		/* Any register may be an address. The sum of two is one in the second mapping. */
		for (int i = 0; i < 16; i++)
			gprs[i] = DATA + DATA_SIZE / 4 + (random() & 0xfff0);
		gprs[0] = 0;
		completed += execute(insn, uinsn_length(insn), gprs);
		allowed = uinsn_writes_many(op, uinsn_bits(insn));
		for (int i = 4; i < 16; i++) {
			if (after.gregs[i] != gprs[i] && !(allowed & 1U << i)) {
				printf("%012llx changes %%r%d\n", uinsn_bits(insn) >> 16, i);
				++*faults;
			}
		}
	}
	return completed;
}

static void *map(unsigned long addr, size_t size)
{
	void *at = mmap((void *)addr, size, PROT_READ | PROT_WRITE | (addr ? 0 : PROT_EXEC),
			MAP_PRIVATE | MAP_ANONYMOUS | (addr ? MAP_FIXED_NOREPLACE : 0), -1, 0);

	if (at == MAP_FAILED)
		err(2, "mmap");
	return at;
}

int main(void)
{
	static const int signals[] = { SIGILL, SIGSEGV, SIGBUS, SIGFPE, SIGTRAP, 0 };
	struct sigaction action = {
		.sa_sigaction = trap,
		.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER,
	};
	static char room[65536];
	stack_t stack = { .ss_sp = room, .ss_size = sizeof(room) };
	int tried = 0, ran = 0, faults = 0;

	thread_pointer = __builtin_thread_pointer();
	page = (u8 *)map(0, 3 * 4096) + 4096;
	memset(map(DATA, DATA_SIZE), 0x1c, DATA_SIZE);
	memset(map(2 * DATA, DATA_SIZE), 0x1c, DATA_SIZE);
	if (sigaltstack(&stack, NULL))
		err(2, "sigaltstack");
	for (int i = 0; signals[i]; i++)
		sigaction(signals[i], &action, NULL);

	for (unsigned int first = 0; first < 256; first++) {
		const struct uinsn_group *group = &uinsn_groups[first];

		for (unsigned int rest = 0; rest <= (group->byte ? group->mask : 0); rest++) {
			int completed = try_opcode(first, group->byte ? rest : first, &faults);

			tried += completed >= 0;
			ran += completed > 0;
		}
	}
	printf("%d opcodes tried, %d ran to the end, %d faults in the table\n", tried, ran, faults);
	return faults || ran < tried / 2;
}
