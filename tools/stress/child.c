// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "child.h"
#include "choice.h"
#include "job.h"
#include "member.h"

struct child child_start(int (*body)(unsigned long seed), unsigned long seed)
{
	struct child child;
	int gate[2];
	char byte;

	MUST(!pipe(gate));
	child = (struct child){ fork(), gate[1] };
	MUST(child.pid >= 0);
	if (!child.pid) {
		MUST(read(gate[0], &byte, 1) == 1);
		_exit(body(seed));
	}
	close(gate[0]);
	return child;
}

void child_release(struct child *child)
{
	MUST(write(child->gate, "", 1) == 1);
	close(child->gate);
}

int child_wait(const struct child *child)
{
	int status;

	MUST(waitpid(child->pid, &status, 0) == child->pid);
	return status;
}

void child_finish(const struct child *child)
{
	int status = child_wait(child);

	if (status)
		fail("a changed result: a child ended with wait status %#x", status);
	count(RESULTS, 1);
}

__attribute__((noipa)) void child_job(void)
{
	job_run(job_choose());
}

static __attribute__((noipa)) void repeat(void (*job)(void), int times)
{
	while (times--)
		job();
}

static __thread unsigned long noted_return;

static void note_return(void)
{
	noted_return = (unsigned long)__builtin_return_address(0);
}

unsigned long child_job_return(void)
{
	repeat(note_return, 1);
	return noted_return;
}

int child_main(unsigned long seed)
{
	choices_start(seed, 0, 0);
	repeat(child_job, CHILD_JOBS);
	return 0;
}

int child_exec(unsigned long seed)
{
	char text[24];

	snprintf(text, sizeof(text), "%lu", seed);
	execl("/proc/self/exe", CHILD_NAME, text, NULL);
	fail("cannot execute this program: %m");
}
