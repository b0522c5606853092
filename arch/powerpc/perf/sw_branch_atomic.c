// SPDX-License-Identifier: GPL-2.0
/*
 * Compare-and-swap under branch tracing
 *
 *	1:	lwarx	old,0,addr
 *		cmpw	old,expected
 *		bne	2f		<- traps, taken or not
 *		stwcx.	new,0,addr
 *		bne	1b
 *	2:
 *
 * The trap drops the reservation, so the store would never succeed. The kernel
 * makes it instead, under a reservation of its own, if the memory still holds
 * the value that was loaded. Nothing else in the sequence touches memory, so the
 * result is that of the program's own load coming a little later.
 */

#include <linux/perf_event.h>
#include <asm/sw_branch.h>

#include "sw_branch.h"

#define OP_CMPLI	10
#define OP_CMPI		11
#define X_CMP		0
#define X_CMPL		32
#define X_SYNC		598

#define MAX_COMPARES	2

#define CCR_CR0		0xf0000000
#define CCR_CR0_EQ	0x20000000
#define CCR_CR0_SO	0x10000000
#define XER_SO		0x80000000

static bool is_x(u32 insn, unsigned int xop)
{
	return get_op(insn) == OP_X && get_xop(insn) == xop;
}

static bool is_compare(u32 insn)
{
	return get_op(insn) == OP_CMPI || get_op(insn) == OP_CMPLI || is_x(insn, X_CMP) ||
	       is_x(insn, X_CMPL);
}

/* The size of the two accesses, or 0 if they do not belong together */
static unsigned int pair_size(u32 load, u32 store)
{
	static const struct {
		u16 load, store, size;
	} pairs[] = {
		{ X_LBARX, X_STBCX, 1 },
		{ X_LHARX, X_STHCX, 2 },
		{ X_LWARX, X_STWCX, 4 },
		{ X_LDARX, X_STDCX, 8 },
	};

	/* Without its record bit, the store is an invalid form. */
	for (int i = 0; i < ARRAY_SIZE(pairs); i++) {
		if (is_x(load, pairs[i].load) && is_x(store, pairs[i].store) && (store & 1))
			return pairs[i].size;
	}
	return 0;
}

/* Do both name the same address, in registers that the load leaves alone? */
static bool same_address(u32 load, u32 store)
{
	if (get_rt(load) == get_rb(load) || (get_ra(load) && get_rt(load) == get_ra(load)))
		return false;
	return get_ra(load) == get_ra(store) && get_rb(load) == get_rb(store);
}

static bool read_insn(u32 *insn, unsigned long addr)
{
	return !copy_from_user_nofault(insn, (void __user *)addr, sizeof(*insn));
}

/* Is the conditional branch at @branch_addr the middle of such a sequence? */
bool sw_branch_match_cas(struct sw_branch_cas *cas, unsigned long load_addr,
			 unsigned long branch_addr)
{
	u32 insn;

	if (branch_addr - load_addr > (1 + MAX_COMPARES) * sizeof(insn))
		return false;
	for (unsigned long addr = load_addr + 4; addr < branch_addr; addr += 4) {
		if (!read_insn(&insn, addr) || !is_compare(insn))
			return false;
	}

	cas->load_addr = load_addr;
	cas->store_addr = branch_addr + 4;
	if (!read_insn(&cas->load, load_addr) || !read_insn(&cas->store, cas->store_addr))
		return false;
	/* LLVM puts a release barrier here. */
	if (is_x(cas->store, X_SYNC)) {
		cas->store_addr += 4;
		if (!read_insn(&cas->store, cas->store_addr))
			return false;
	}
	return pair_size(cas->load, cas->store) && same_address(cas->load, cas->store);
}

/* The byte and halfword forms are only reached on a CPU that has just run them. */
#define store_if_unchanged(width, ptr, old, new)				\
({										\
	unsigned long __seen, __stored = 0;					\
										\
	asm volatile(".machine	push\n"						\
		     ".machine	power8\n"					\
		     "1:	l" width "arx	%[seen],0,%[addr]\n"		\
		     "	cmpd	%[seen],%[was]\n"				\
		     "	bne	3f\n"						\
		     "2:	st" width "cx.	%[value],0,%[addr]\n"		\
		     "	bne	3f\n"						\
		     "	li	%[stored],1\n"					\
		     "3:\n"							\
		     ".machine	pop\n"						\
		     EX_TABLE(1b, 3b)						\
		     EX_TABLE(2b, 3b)						\
		     : [seen] "=&r" (__seen), [stored] "+&r" (__stored)		\
		     : [addr] "r" (ptr), [was] "r" (old), [value] "r" (new)	\
		     : "cr0", "memory");					\
	__stored;								\
})

static bool swap_user(void __user *ptr, unsigned int size, unsigned long old, unsigned long new)
{
	bool stored;

	if (!user_access_begin(ptr, size))
		return false;
	if (size == 1)
		stored = store_if_unchanged("b", ptr, old, new);
	else if (size == 2)
		stored = store_if_unchanged("h", ptr, old, new);
	else if (size == 4)
		stored = store_if_unchanged("w", ptr, old, new);
	else
		stored = store_if_unchanged("d", ptr, old, new);
	user_access_end();
	return stored;
}

/*
 * The branch has fallen through. Returns false if the store cannot be made, as on
 * a page that must be copied first. The program then runs it and sees it fail.
 */
bool sw_branch_finish_cas(const struct sw_branch_cas *cas, struct pt_regs *regs)
{
	unsigned int size = pair_size(cas->load, cas->store), ra = get_ra(cas->store);
	unsigned long addr = (ra ? regs->gpr[ra] : 0) + regs->gpr[get_rb(cas->store)];
	struct sw_branch_cas again;
	bool stored;

	/* Another thread may have rewritten the code since it was looked at. */
	if (!IS_ALIGNED(addr, size) ||
	    !sw_branch_match_cas(&again, cas->load_addr, regs->nip - 4) ||
	    memcmp(&again, cas, sizeof(again)))
		return false;

	/* It stands in for any barrier that is skipped. */
	mb();
	pagefault_disable();
	stored = swap_user((void __user *)addr, size, regs->gpr[get_rt(cas->load)],
			   regs->gpr[get_rs(cas->store)]);
	pagefault_enable();
	if (!stored)
		return false;

	regs->ccr = (regs->ccr & ~CCR_CR0) | CCR_CR0_EQ | (regs->xer & XER_SO ? CCR_CR0_SO : 0);
	regs_set_return_ip(regs, cas->store_addr + 4);
	return true;
}
