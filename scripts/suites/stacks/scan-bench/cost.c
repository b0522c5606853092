// SPDX-License-Identifier: GPL-2.0
/*
 * cost CMD...: print the instructions that a call chain adds to a clock sample
 * of CMD, which must do the same work each time. Under QEMU's -icount shift=3,
 * an instruction is 8 ns of guest time.
 */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sampler.h"

#define NS_PER_INSN	8
#define PERIOD		500000.0
#define RING_SIZE	(65 * 4096)

/* The time that CMD takes. With @extra below 0 it is not sampled. */
static double run(char **cmd, long extra)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_TASK_CLOCK,
		.sample_period = extra < 0 ? 0 : PERIOD,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | (extra < 0 ? 0 : extra),
		.sample_regs_user = (1UL << 34) - 1,
		.sample_stack_user = 8192,
		.exclude_callchain_kernel = 1,
		.disabled = 1,
		.enable_on_exec = 1,
	};
	int gate[2], fd, status;
	void *ring;
	__u64 time;
	pid_t pid;

	if (pipe(gate))
		err(2, "pipe");
	pid = fork();
	if (!pid) {
		personality(ADDR_NO_RANDOMIZE);
		close(gate[1]);
		if (!read(gate[0], &status, 1) && dup2(open("/dev/null", O_WRONLY), 1) == 1)
			execvp(cmd[0], cmd);
		err(2, "%s", cmd[0]);
	}
	/* A read-only ring is overwritten, so nothing has to empty it. */
	fd = event_open(&attr, pid, -1, -1);
	ring = mmap(NULL, RING_SIZE, PROT_READ, MAP_SHARED, fd, 0);
	if (ring == MAP_FAILED)
		err(2, "cannot sample");
	close(gate[0]);
	close(gate[1]);
	if (waitpid(pid, &status, 0) < 0 || status || read(fd, &time, sizeof(time)) < 0)
		errx(2, "%s failed", cmd[0]);
	munmap(ring, RING_SIZE);
	close(fd);
	return time;
}

static double per_sample(char **cmd, long extra, double alone)
{
	double time = run(cmd, extra);

	return (time - alone) / NS_PER_INSN / (time / PERIOD);
}

int main(int argc, char **argv)
{
	double alone, plain;

	if (argc < 2)
		errx(2, "usage: cost CMD...");
	run(argv + 1, -1);	/* fills the page cache */
	alone = run(argv + 1, -1);
	plain = per_sample(argv + 1, 0, alone);
	printf("%.0f instructions a sample with no chain; a chain adds %.0f", plain,
	       per_sample(argv + 1, PERF_SAMPLE_CALLCHAIN, alone) - plain);
	printf(", and 8 KB for DWARF %.0f\n",
	       per_sample(argv + 1, PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER, alone) - plain);
	return 0;
}
