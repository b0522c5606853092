/* SPDX-License-Identifier: GPL-2.0 */
/* What the checker knows of an instruction set and its ABI. */
#ifndef STACKCHECK_ARCH_H
#define STACKCHECK_ARCH_H

#include "util.h"

enum insn_kind {
	INSN_PLAIN,
	INSN_FILLER,	/* padding, or what a linker puts after a call */
	INSN_JUMP,
	INSN_CALL,
	INSN_RETURN,
	INSN_SYSCALL,
	INSN_STOP,	/* always traps */
	INSN_OPAQUE,	/* the file does not say whether it branches, or how */
	INSN_UNKNOWN,	/* to the library that decodes; its length is given as the least */
};

struct insn {
	enum insn_kind kind;
	unsigned int len;
	bool conditional;	/* has the form of a conditional branch */
	bool always;		/* the next instruction does not follow */
	bool indirect;
	bool odd_link;		/* a call by form that may only want its own address */
	u64 target;		/* unless indirect */
};

static inline bool insn_is_branch(const struct insn *insn)
{
	return insn->kind == INSN_JUMP || insn->kind == INSN_CALL || insn->kind == INSN_RETURN;
}

/* An executable segment, at the addresses that its file gives it. */
struct code {
	u64 start, size, offset;
	const u8 *bytes;
};

static inline const u8 *code_at(const struct code *code, u64 addr, u64 len)
{
	u64 at = addr - code->start;

	return at < code->size && len <= code->size - at ? code->bytes + at : NULL;
}

/* General registers keep their DWARF numbers. */
#define REG_LINK	32
#define NR_REGS		33

/* Where a signal frame keeps the interrupted registers, in bytes from the stack pointer. */
struct sigframe {
	unsigned int gprs, pc, link;
	bool is_return_address;		/* the handler returns to this very instruction */
};

/* The size of POWER's branch history buffer */
#define BHRB_SLOTS	32

struct arch {
	const char *name;
	unsigned int machine;
	bool big_endian;
	unsigned int min_len, max_len;	/* of a call */
	unsigned int nr_gprs, sp, link, dwarf_link;
	unsigned int cfa_bias;		/* the CFA less the stack pointer, at a function's entry */
	bool link_slot;			/* chains hold the link register after an interrupted ip */
	bool back_chain;		/* the ABI demands one, null in the outermost frame */
	bool has_bhrb;			/* hardware events can record branches */
	bool branches_only;		/* nothing is judged but the software stack's runs */
	bool true_returns;		/* a return instruction never has the type of a jump */
	u64 kernel_start, kernel_end;	/* of its code; 0 if it has an address space of its own */
	u64 perf_regs;			/* sample_regs_user: the general registers, then these */
	unsigned int perf_pc, perf_link;

	const char *library;		/* decode() is NULL in a build without this */
	bool (*decode)(const struct code *code, u64 addr, struct insn *insn);
	/* Is @addr in a signal trampoline? */
	bool (*sigframe)(const struct code *code, u64 addr, struct sigframe *frame);
	/* Has an epilogue just given up a frame of @size bytes, at @addr? */
	bool (*frame_is_popped)(const struct code *code, u64 addr, u64 size);
	/* Has a prologue yet to make it? NULL where compilers' rules never run ahead. */
	bool (*frame_is_due)(const struct code *code, u64 addr, u64 size);
	/* The length of a PLT stub at @addr, or 0. It jumps through *@slot, 0 if unknown. */
	unsigned int (*plt_stub)(const struct code *code, u64 addr, u64 toc, u64 *slot);
};

static inline bool arch_has_one_length(const struct arch *arch)
{
	return arch->min_len == arch->max_len;
}

extern const struct arch arch_s390x, arch_ppc64le, arch_x86_64, arch_arm64;

#define ARCH_NAMES "s390x, ppc64le, x86_64 or aarch64"

#if defined(__s390x__)
#define NATIVE_ARCH (&arch_s390x)
#elif defined(__powerpc64__) && defined(__LITTLE_ENDIAN__)
#define NATIVE_ARCH (&arch_ppc64le)
#else
#define NATIVE_ARCH ((const struct arch *)NULL)
#endif

#endif
