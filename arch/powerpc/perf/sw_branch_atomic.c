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
 *
 * If there is arithmetic between the inner branch and the store, the program runs
 * it, and its store fails. The kernel then makes the store at the next trap, and
 * lets the last branch run again.
 */

#include <linux/perf_event.h>
#include <asm/sw_branch.h>

#include "sw_branch.h"

#define X_SUBF		40
#define X_SYNC		598

/* Instructions on either side of the inner branch */
#define MAX_BETWEEN	4

#define XER_SO		0x80000000

static bool is_x(u32 insn, unsigned int xop)
{
	return get_op(insn) == OP_X && get_xop(insn) == xop;
}

#define WRITES_NONE	32
#define NOT_ARITHMETIC	(-1)

/* The general register that @insn writes, if that and CR or XER are all that it touches */
static int written_register(u32 insn)
{
	switch (get_op(insn)) {
	case 10: case 11:			/* cmpli, cmpi */
		return WRITES_NONE;
	case 12 ... 15:				/* addic, addic., addi, addis */
		return get_rt(insn);
	case 21: case 24 ... 30:		/* rotates, and logic with an immediate */
		return get_ra(insn);
	case OP_X:
		break;
	default:
		return NOT_ARITHMETIC;
	}

	switch (get_xop(insn)) {
	case 0: case 32: case X_SYNC:		/* cmp, cmpl */
		return WRITES_NONE;
	case X_SUBF: case 266:			/* add */
		return get_rt(insn);
	case 28: case 60: case 316: case 444:	/* and, andc, xor, or */
	case 922: case 954: case 986:		/* extsh, extsb, extsw */
	case 51: case 115:			/* mfvsrd, mfvsrwz */
		return get_ra(insn);
	}
	return NOT_ARITHMETIC;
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

static bool is_in_address(u32 load, int reg)
{
	return reg == get_rb(load) || (reg && reg == get_ra(load));
}

static bool read_insn(u32 *insn, unsigned long addr)
{
	return !copy_from_user_nofault(insn, (void __user *)addr, sizeof(*insn));
}

/* glibc compares by subtracting from the loaded value, which can be undone. */
static bool subtracts_from(u32 insn, int reg)
{
	return is_x(insn, X_SUBF) && get_rt(insn) == reg && get_rb(insn) == reg &&
	       get_ra(insn) != reg;
}

/* Do the registers still hold the address and the value of the load at the inner branch? */
static bool match_first_half(struct sw_branch_cas *cas)
{
	u32 insn;
	int reg;

	if (cas->branch_addr - cas->load_addr > (1 + MAX_BETWEEN) * sizeof(insn) ||
	    !read_insn(&cas->load, cas->load_addr) || is_in_address(cas->load, get_rt(cas->load)))
		return false;

	cas->subf = 0;
	for (unsigned long addr = cas->load_addr + 4; addr < cas->branch_addr; addr += 4) {
		if (!read_insn(&insn, addr))
			return false;
		if (addr + 4 == cas->branch_addr && subtracts_from(insn, get_rt(cas->load))) {
			cas->subf = insn;
			break;
		}
		reg = written_register(insn);
		if (reg == NOT_ARITHMETIC || reg == get_rt(cas->load) ||
		    is_in_address(cas->load, reg))
			return false;
	}
	return true;
}

/* Does a store to the same address follow? */
static bool match_second_half(struct sw_branch_cas *cas)
{
	u32 last;
	int reg;

	cas->late = false;
	cas->store_addr = cas->branch_addr;
	for (int between = 0; ; between++) {
		cas->store_addr += 4;
		if (between > MAX_BETWEEN || !read_insn(&cas->store, cas->store_addr))
			return false;
		reg = written_register(cas->store);
		if (reg == NOT_ARITHMETIC)
			break;
		if (is_in_address(cas->load, reg))
			return false;
		/* LLVM puts a release barrier here, for which the kernel's own stands in. */
		cas->late |= !is_x(cas->store, X_SYNC);
	}
	if (!pair_size(cas->load, cas->store) || get_ra(cas->load) != get_ra(cas->store) ||
	    get_rb(cas->load) != get_rb(cas->store))
		return false;

	/* The last branch must be able to run twice. */
	return !cas->late || (read_insn(&last, cas->store_addr + 4) && get_op(last) == OP_BC &&
			      !(last & INSN_LK) && (branch_options(last) & BO_IGNORE_CTR));
}

/* Is the conditional branch at @branch_addr the middle of such a sequence? */
bool sw_branch_match_cas(struct sw_branch_cas *cas, unsigned long load_addr,
			 unsigned long branch_addr)
{
	cas->load_addr = load_addr;
	cas->branch_addr = branch_addr;
	return match_first_half(cas) && match_second_half(cas);
}

/* The inner branch has fallen through. */
void sw_branch_note_loaded(struct sw_branch_cas *cas, const struct pt_regs *regs)
{
	cas->old = regs->gpr[get_rt(cas->load)];
	if (cas->subf)
		cas->old += regs->gpr[get_ra(cas->subf)];
}

/* Another thread may have rewritten the code since it was looked at. */
static bool is_unchanged(const struct sw_branch_cas *cas)
{
	struct sw_branch_cas now;

	return sw_branch_match_cas(&now, cas->load_addr, cas->branch_addr) &&
	       now.load == cas->load && now.subf == cas->subf && now.store == cas->store &&
	       now.store_addr == cas->store_addr && now.late == cas->late;
}

/* The byte and halfword forms are only reached on a CPU that has just run them. */
#define store_if_unchanged(load, store, ptr, old, new)				\
({										\
	unsigned long __seen, __stored = 0;					\
										\
	asm volatile(".machine	push\n"						\
		     ".machine	power8\n"					\
		     "1:	" load "	%[seen],0,%[addr]\n"			\
		     "	cmpd	%[seen],%[was]\n"				\
		     "	bne	3f\n"						\
		     "2:	" store "	%[value],0,%[addr]\n"			\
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
		stored = store_if_unchanged("lbarx", "stbcx.", ptr, old, new);
	else if (size == 2)
		stored = store_if_unchanged("lharx", "sthcx.", ptr, old, new);
	else if (size == 4)
		stored = store_if_unchanged("lwarx", "stwcx.", ptr, old, new);
	else
		stored = store_if_unchanged("ldarx", "stdcx.", ptr, old, new);
	user_access_end();
	return stored;
}

/*
 * Make the store, and go on after it. Returns false if it cannot be made, as on a
 * page that must be copied first. The program then sees its own store fail.
 */
bool sw_branch_finish_cas(const struct sw_branch_cas *cas, struct pt_regs *regs)
{
	unsigned int size = pair_size(cas->load, cas->store), ra = get_ra(cas->store);
	unsigned long addr = (ra ? regs->gpr[ra] : 0) + regs->gpr[get_rb(cas->store)];
	bool stored;

	if (!IS_ALIGNED(addr, size) || !is_unchanged(cas))
		return false;

	/* It stands in for any barrier that is skipped. */
	mb();
	pagefault_disable();
	stored = swap_user((void __user *)addr, size, cas->old, regs->gpr[get_rs(cas->store)]);
	pagefault_enable();
	if (!stored)
		return false;

	regs->ccr = (regs->ccr & ~CCR_CR0) | CCR_CR0_EQ | (regs->xer & XER_SO ? CCR_CR0_SO : 0);
	regs_set_return_ip(regs, cas->store_addr + 4);
	return true;
}
