/* SPDX-License-Identifier: GPL-2.0 */
/* The CPU, as ptrace shows it. There is one tracee at a time. */
#ifndef AHEADCHECK_TRACEE_H
#define AHEADCHECK_TRACEE_H

#include <sys/types.h>
#include <sys/user.h>

#define SMALL_PAGE	4096U

#define EXIT_WRONG	1
#define EXIT_TROUBLE	2

enum event { TRAPPED, TICKED, FAULTED, GONE };

struct tracee {
	pid_t pid;
	int signal;			/* of the last stop */
	struct user_regs_struct regs;	/* at the last stop */
	unsigned long traps;
};

extern struct tracee tracee;

/* Both stop it at once. The program then ticks as it uses CPU time. */
void tracee_exec(char **argv);
void tracee_fork(void);
void tracee_kill(void);

/* Run the whole of one instruction, whose bytes are @code. Ticks are passed over. */
enum event tracee_step(const u8 *code);
enum event tracee_continue(void);
/* Continue with a hardware breakpoint, which does not strike before the first instruction. */
enum event tracee_run_to(u64 ip);
void tracee_clear_breakpoint(void);

bool tracee_read(void *to, u64 addr, unsigned int size);

/* For cpu.c. tracee_regset() returns the size that was transferred. */
void tracee_request(int what, u64 addr, const void *data);
size_t tracee_regset(int what, int regset, void *data, size_t size);
void tracee_set_regs(void);

#endif
