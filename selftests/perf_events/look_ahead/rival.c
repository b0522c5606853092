// SPDX-License-Identifier: GPL-2.0
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "branches.h"
#include "rival.h"

/* The @nth of the CPUs that this thread may run on, or -1 */
static int allowed_cpu(int nth)
{
	cpu_set_t allowed;

	if (sched_getaffinity(0, sizeof(allowed), &allowed))
		return -1;
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		if (CPU_ISSET(cpu, &allowed) && !nth--)
			return cpu;
	}
	return -1;
}

bool has_two_cpus(void)
{
	return allowed_cpu(1) >= 0;
}

unsigned int random_bits(void)
{
	static __u64 state;

	state = state * 0x5851f42d4c957f2d + 1;
	return state >> 48;
}

static void *keep_acting(void *opaque)
{
	struct rival *rival = opaque;

	if (pin(rival->cpu))
		return "no CPU";
	while (!__atomic_load_n(&rival->dismissed, __ATOMIC_RELAXED)) {
		if (rival->act(random_bits()))
			return "failed";
	}
	return NULL;
}

int rival_start(struct rival *rival)
{
	rival->cpu = allowed_cpu(1);
	if (pin(allowed_cpu(0)))
		return -1;
	if (rival->is_process) {
		rival->pid = fork();
		if (!rival->pid)
			_exit(prctl(PR_SET_PDEATHSIG, SIGKILL) || keep_acting(rival));
		rival->started = rival->pid > 0;
	} else {
		rival->started = !pthread_create(&rival->thread, NULL, keep_acting, rival);
	}
	return rival->started ? 0 : -1;
}

int rival_stop(struct rival *rival)
{
	void *error;
	int status;

	if (!rival->started)
		return 0;
	rival->started = false;
	if (rival->is_process) {
		if (kill(rival->pid, SIGKILL) || waitpid(rival->pid, &status, 0) < 0)
			return -1;
		return WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL ? 0 : -1;
	}
	__atomic_store_n(&rival->dismissed, true, __ATOMIC_RELAXED);
	return pthread_join(rival->thread, &error) || error ? -1 : 0;
}
