// SPDX-License-Identifier: GPL-2.0
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "workload.h"

#define LOOP_COUNT	1000000
#define SYSTEM_CALLS	200
#define LOOP_SIZE	8

/* One loop for each worker, LOOP_SIZE bytes apart */
asm(".pushsection .text\n"
	".balign 8\n"
	".type worker_loops, @function\n"
	"worker_loops:\n"
	".rept 2\n"
	"0: brctg %r2, 0b\n"
	"br %r14\n"
	".balign 8\n"
	".endr\n"
	".size worker_loops, . - worker_loops\n"
	".popsection\n");

void work(int worker)
{
	void (*loop)(unsigned long) = (void *)worker_loops + worker * LOOP_SIZE;

	loop(LOOP_COUNT);
	for (int i = 0; i < SYSTEM_CALLS; i++)
		syscall(__NR_getppid);
}

int worker_at(__u64 address)
{
	__u64 worker = (address - (unsigned long)worker_loops) / LOOP_SIZE;

	return worker < NR_WORKERS ? (int)worker : -1;
}

pid_t start_worker(int worker)
{
	pid_t parent = getpid(), pid = fork();

	if (pid)
		return pid;

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	while (getppid() == parent) {
		work(worker);
		sched_yield();
	}
	_exit(0);
}

int pin_to_first_cpu(void)
{
	cpu_set_t cpus;
	int cpu = 0;

	if (sched_getaffinity(0, sizeof(cpus), &cpus))
		return -1;
	while (!CPU_ISSET(cpu, &cpus))
		cpu++;
	CPU_ZERO(&cpus);
	CPU_SET(cpu, &cpus);
	return sched_setaffinity(0, sizeof(cpus), &cpus) ? -1 : cpu;
}
