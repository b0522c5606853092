/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Find a user function's return address and its caller's stack pointer by
 * reading its code. See Documentation/arch/s390/unwind-user-scan.rst.
 *
 * The scanner sees nothing but code, and uses nothing of the kernel but its
 * types, so that it can be tested on any machine.
 */
#ifndef _S390_UNWIND_USER_SCAN_H
#define _S390_UNWIND_USER_SCAN_H

#include <linux/string.h>
#include <linux/types.h>
#include <linux/unaligned.h>

/*
 * Work is counted in units of about one halfword decoded. Everything the
 * scanner does is charged, so that no code can make a unit expensive.
 */
#define USCAN_FRAME_BUDGET	8192
#define USCAN_COST_FAULT	128

#define USCAN_WINDOW		256
#define USCAN_FINGERPRINT	32
#define USCAN_FORKS		16
#define USCAN_SEEN_BITS		1024

/* The registers that it takes to get from one frame to the next. */
enum uscan_reg {
	USCAN_FP,		/* %r11 */
	USCAN_RA,		/* %r14 */
	USCAN_SP,		/* %r15 */
	USCAN_REGS,
};

enum uscan_how {
	USCAN_LOST,
	USCAN_SUM,		/* register @base plus @offset */
	USCAN_LOAD,		/* the doubleword at that address */
	USCAN_FPR,		/* floating-point register @offset */
};

/* A value, in terms of the registers as they are at the address scanned. */
struct uscan_value {
	s32 offset : 28;
	u32 base : 2;		/* enum uscan_reg */
	u32 how : 2;		/* enum uscan_how */
};

/* What each register will hold when the function has returned. */
struct uscan_rule {
	struct uscan_value reg[USCAN_REGS];
};

/* One way through the code, and what it has done so far. */
struct uscan_path {
	unsigned long pc;
	struct uscan_rule now;
	struct uscan_rule saved;	/* where it first stored each register */
	u16 dirty;			/* registers that @now does not describe */
	u8 saved_lost;			/* the value stored was no longer the original */
	bool called;
};

/* Working storage. Only @budget is the caller's business. */
struct uscan {
	int budget;
	unsigned int text_size;
	unsigned long text_addr;
	u8 text[USCAN_WINDOW + sizeof(u64)];
	u8 seen[USCAN_SEEN_BITS / 8];
	unsigned int forks_top, forks_count;
	struct uscan_path forks[USCAN_FORKS];
	struct uscan_path jump;		/* stopped at a branch to an unknown address */
	unsigned long came_from, came_to;	/* the last unconditional branch */
	u8 jump_gpr;			/* the register that @jump goes to, or 0 */
	bool has_prologue;		/* one has run, to judge by what lies ahead */
	bool sp_moves;			/* %r15 changes other than in an epilogue */
	bool in_body;			/* a prologue ahead is another function's */
};

static inline void uscan_init(struct uscan *scan, int budget)
{
	scan->budget = budget;
	scan->text_addr = 0;
	scan->text_size = 0;
	/* Decoding loads more bytes than it uses. */
	memset(scan->text, 0, sizeof(scan->text));
}

static inline u32 uscan_fingerprint(const struct uscan *scan)
{
	const u8 *text = scan->text;
	u64 sum = get_unaligned_be64(text) + 3 * get_unaligned_be64(text + 8) +
		  5 * get_unaligned_be64(text + 16) + 9 * get_unaligned_be64(text + 24);

	return (sum ^ sum >> 32) * 0x9e3779b97f4a7c15ULL >> 32;
}

bool uscan_follows_call(struct uscan *scan, unsigned long addr);
bool uscan_frame(struct uscan *scan, unsigned long pc, bool after_call, struct uscan_rule *rule);

/* Supplied by the scanner's user: copy all @size bytes of code, or fail. */
bool uscan_read_text(struct uscan *scan, void *to, unsigned long addr, unsigned int size);

#endif /* _S390_UNWIND_USER_SCAN_H */
