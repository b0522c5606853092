// SPDX-License-Identifier: GPL-2.0
#include <sys/ptrace.h>
#include <asm/ptrace.h>

#include "job.h"
#include "machine.h"

unsigned int instruction_size(__u64 address)
{
	static const unsigned char sizes[] = { 2, 4, 4, 6 };

	return sizes[*(const unsigned char *)address >> 6];
}

/* QEMU crashes any kernel if EXECUTE is single-stepped. None is near odds_loop(). */
bool can_single_step(pid_t pid)
{
	return in_odds_loop(ptrace(PTRACE_PEEKUSER, pid, PT_PSWADDR, NULL));
}
