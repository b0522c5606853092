/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Find a user function's caller by reading its code. See
 * Documentation/arch/s390/unwind-user-scan.rst.
 *
 * All that the scanner knows of a task comes through the functions at the end
 * of this file, so it can be tested on any machine.
 */
#ifndef _S390_USCAN_H
#define _S390_USCAN_H

#include <linux/types.h>
#include <linux/user_peek.h>

/*
 * Work is counted in units of about one halfword decoded. Everything that the
 * scanner does is charged, so that no code can make a unit expensive. A scan
 * starts if any of the budget is left, and steps that need none go on for longer.
 */
#define USCAN_OVERDRAFT	12288
#define USCAN_COST_FAULT	64

#define USCAN_WINDOW		256
#define USCAN_MAPPINGS		6
#define USCAN_FPR(n)		(16 + (n))

enum uscan_how {
	USCAN_LOST,
	USCAN_SUM,		/* register @base plus @offset */
	USCAN_LOAD,		/* the doubleword at that address */
};

/* A value, in terms of the registers as they are at the address scanned */
struct uscan_value {
	s32 offset : 25;
	u32 base : 5;		/* a general register, or USCAN_FPR() */
	u32 how : 2;		/* enum uscan_how */
};

enum uscan_trust {
	USCAN_NO_CALL,		/* the address cannot be a return address */
	USCAN_UNREADABLE,	/* it is in code that is not in memory */
	USCAN_NO_RULE,
	USCAN_LIKELY,		/* the rule needs a second witness */
	USCAN_SURE,
};

enum uscan_exit {
	USCAN_RETURNS,
	USCAN_AS_USUAL,		/* it returns for sure, and has the frame that most have */
	USCAN_IS_ROOT,		/* it has no caller */
	USCAN_THROWS,		/* its saved registers are being replaced with a handler's */
	USCAN_RESUMES,		/* it is a hook: @ra is its caller, and @fp stands for %r14 */
};

/* What %r11, %r14 and %r15 will hold when the function has returned */
struct uscan_rule {
	struct uscan_value fp, ra, sp;
	u16 trust;		/* enum uscan_trust */
	u16 exit;		/* enum uscan_exit */
};

/* How a runtime links its frames */
enum uscan_link {
	USCAN_UNLINKED,
	USCAN_V8,
	USCAN_HOTSPOT,
};

/**
 * struct uscan_frame - a function, at one moment
 * @ip:		the next instruction that it will execute
 * @sp:		%r15
 * @fp:		%r11, or its address if @fp_saved; 0 if it is not known
 * @callee_ip:	an address in the function that this one has called
 * @callee_sp:	its frame, or 0
 * @hooked_ra:	%r14, if the function has called a hook before its first instruction
 * @rule:	from uscan_arrive(); zeroes if @interrupted
 * @link:	the convention of the function that this one has called
 * @fp_saved:	few functions need %r11, so it is read only for those
 * @interrupted: it was stopped anywhere rather than at a call, and
 *		uscan_register() has all of its registers
 * @unbacked:	nothing on the stack confirmed @ip
 */
struct uscan_frame {
	unsigned long ip;
	unsigned long sp;
	unsigned long fp;
	unsigned long callee_ip;
	unsigned long callee_sp;
	unsigned long hooked_ra;
	struct uscan_rule rule;
	enum uscan_link link;
	bool fp_saved;
	bool interrupted;
	bool unbacked;
};

/* The code that a walk has met. Another may start with it, if the mappings are as they were. */
struct uscan_mappings {
	unsigned int nr;		/* ever found; the oldest gives way */
	struct user_text texts[USCAN_MAPPINGS];
};

/* Working storage for one walk. Only @budget is the caller's business. */
struct uscan {
	int budget;
	int lowest;			/* how far @budget may be overdrawn by cheap steps */
	int floor;			/* where those end, once @budget has run out */
	bool missed;			/* some code was not in memory */
	bool unfinished;		/* a search will get further next time */
	const struct user_text *text;	/* the code being read, among @mappings */
	struct uscan_mappings *mappings;
	unsigned long window_start;
	unsigned int window_size;
	u8 window[USCAN_WINDOW + sizeof(u64)];
};

void uscan_init(struct uscan *scan, struct uscan_mappings *mappings, int budget);
bool uscan_step(struct uscan *scan, struct uscan_frame *frame);
bool uscan_follow_usual(struct uscan *scan, struct uscan_frame *frame,
			bool (*consume)(void *cookie, unsigned long ip), void *cookie);
bool uscan_step_by_chain(struct uscan *scan, struct uscan_frame *frame);
bool uscan_follows_call(struct uscan *scan, unsigned long addr);
bool uscan_arrive(struct uscan *scan, struct uscan_frame *frame);

/* The scanner's user supplies these, and user_text_find(). */

/* Copy all @size bytes of code or stack, or fail. */
bool uscan_read(struct uscan *scan, void *to, unsigned long addr, unsigned int size);
bool uscan_read_word(struct uscan *scan, unsigned long *word, unsigned long addr);
/* A register of the frame that was interrupted */
bool uscan_register(struct uscan *scan, unsigned int reg, unsigned long *value);
/* Does the kernel have functions return to @addr, for a signal or a uretprobe? */
bool uscan_is_trampoline(struct uscan *scan, unsigned long addr);

#endif /* _S390_USCAN_H */
