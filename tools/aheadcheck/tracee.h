/* SPDX-License-Identifier: GPL-2.0 */
/* The real CPU, as ptrace shows it. There is one tracee at a time. */
#ifndef AHEADCHECK_TRACEE_H
#define AHEADCHECK_TRACEE_H

#include <sys/types.h>
#include <sys/user.h>

#define EXIT_WRONG	1
#define EXIT_TROUBLE	2

enum event { TRAPPED, TICKED, FAULTED, GONE };

struct tracee {
	pid_t pid;
	int signal;			/* of the last stop */
	struct user_regs_struct regs;	/* at the last stop */
	unsigned long traps;
	unsigned long pages_read;
};

extern struct tracee tracee;

/* Both stop it at once. The program then ticks as it uses CPU time. */
void tracee_exec(char **argv);
void tracee_fork(void);
void tracee_kill(void);

/* Run one instruction, with all its repeats. Ticks are passed over. */
enum event tracee_step(void);
enum event tracee_continue(void);
/* Continue with a hardware breakpoint, which does not strike before the first instruction. */
enum event tracee_run_to(u64 ip);
void tracee_clear_breakpoint(void);

bool tracee_read(void *to, u64 addr, unsigned int size);

void tracee_set_regs(void);
/* Both return how many words each register has. */
unsigned int tracee_get_vectors(u64 vectors[16][4]);
unsigned int tracee_set_vectors(u64 vectors[16][4]);

#endif
