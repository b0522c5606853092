// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "arch.h"
#include "child.h"

/* The largest page */
#define BLOCK		65536
#define FRAME_SIZE	(2 * BLOCK)
#define STACK_SIZE	((CALLERS + 2) * FRAME_SIZE)

#define noinline	__attribute__((__noinline__, __used__))

static struct child *child;
static char *stack;
static int stack_fd, code_fd;

/* Copy @size bytes at @addr to a new file, and map that in their place. */
static int back_by_file(void *addr, size_t size, int prot)
{
	char name[] = "/var/tmp/deferred-XXXXXX";
	int writer = mkstemp(name);
	int fd = open(name, prot & PROT_WRITE ? O_RDWR : O_RDONLY);

	if (fd < 0 || unlink(name) || write(writer, addr, size) != size || fsync(writer) ||
	    close(writer) || mmap(addr, size, prot, MAP_SHARED | MAP_FIXED, fd, 0) != addr ||
	    madvise(addr, size, MADV_RANDOM))
		err(1, "%s", name);
	return fd;
}

/* Returns false if any of it is still in memory, as on tmpfs. */
static bool evict(char *addr, size_t size, int fd, off_t offset)
{
	unsigned char resident[STACK_SIZE / 4096];

	if (msync(addr, size, MS_SYNC) || madvise(addr, size, MADV_DONTNEED) ||
	    posix_fadvise(fd, offset, size, POSIX_FADV_DONTNEED) || mincore(addr, size, resident))
		err(1, "cannot page out");
	for (size_t i = 0; i < size / getpagesize(); i++) {
		if (resident[i] & 1)
			return false;
	}
	return true;
}

/* All of the stack but the innermost frames */
static noinline void page_out(void)
{
	size_t kept = ((char *)__builtin_frame_address(0) - stack + 2 * BLOCK) & -BLOCK;

	child->paged_out = evict(stack + kept, STACK_SIZE - kept, stack_fd, kept) &&
			   evict(__start_child_callers, BLOCK, code_fd, 0);
}

noinline void probed(void)
{
	asm volatile("");
}

static void handler(int sig, siginfo_t *info, void *context)
{
}

/* The system calls are inline, so that every sample is in this function. */
static noinline __attribute__((__section__("child_act"))) void act(void)
{
	static const char *const argv[] = { "true", NULL };
	static const struct timespec nap = { .tv_nsec = 20000000 };
	void (*call)(void) = probed;
	unsigned long pid = getpid(), ip[2];

	child->return_address[0] = (unsigned long)__builtin_return_address(0);
	if (child->page_out)
		page_out();
	INLINE_SYSCALL(&ip[1], __NR_kill, pid, SIGSTOP, 0);

	if (child->action == GETPPID)
		INLINE_SYSCALL(&ip[1], __NR_getppid, 0, 0, 0);
	while (child->action == SPIN && !__atomic_load_n(&child->finish, __ATOMIC_RELAXED))
		;
	while (child->action == SLEEP && !__atomic_load_n(&child->finish, __ATOMIC_RELAXED))
		INLINE_SYSCALL(&ip[1], __NR_nanosleep, (unsigned long)&nap, 0, 0);
	if (child->action == SIGNAL)
		INLINE_SYSCALL(&ip[1], __NR_kill, pid, SIGUSR1, 0);
	if (child->action == EXEC)
		INLINE_SYSCALL(&ip[1], __NR_execve, (unsigned long)"/bin/true",
			       (unsigned long)argv, 0);
	if (child->action == CALL_PROBED) {
		/* On powerpc, a direct call would skip the first instructions. */
		asm("" : "+r" (call));
		call();
	}
	INLINE_SYSCALL(&ip[1], __NR_exit_group, child->action == EXEC, 0, 0);
}

/* Its code has a block to itself, and each of its frames has several. */
static noinline __attribute__((__section__("child_callers"), __aligned__(BLOCK)))
void descend(unsigned int level)
{
	char frame[FRAME_SIZE];

	child->return_address[level] = (unsigned long)__builtin_return_address(0);
	if (level > 1)
		descend(level - 1);
	else
		act();
	asm volatile("" : : "r" (frame) : "memory");
}

asm(".pushsection child_callers, \"ax\"; .subsection 1; .balign 65536; .popsection");

static void enter_stack(void)
{
	descend(CALLERS - 1);
	abort();
}

static void run_child(void)
{
	struct sigaction action = { .sa_sigaction = handler, .sa_flags = SA_SIGINFO };
	ucontext_t context;

	stack = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (stack == MAP_FAILED || sigaction(SIGUSR1, &action, NULL) || getcontext(&context) ||
	    (child->traced && ptrace(PTRACE_TRACEME, 0, NULL, NULL)))
		err(1, "cannot start");
	/* A file's pages can be evicted without swap, and nobody else maps these. */
	if (child->page_out) {
		stack_fd = back_by_file(stack, STACK_SIZE, PROT_READ | PROT_WRITE);
		code_fd = back_by_file(__start_child_callers, BLOCK, PROT_READ | PROT_EXEC);
		/* Write-back leaves large folios, which cannot be evicted in part. */
		evict(stack, STACK_SIZE, stack_fd, 0);
	}

	context.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = STACK_SIZE };
	context.uc_link = NULL;
	makecontext(&context, enter_stack, 0);
	setcontext(&context);
	err(1, "setcontext");
}

pid_t child_start(struct child *shared)
{
	int status;
	pid_t pid;

	child = shared;
	fflush(stdout);
	pid = fork();
	if (!pid)
		run_child();
	if (pid < 0 || waitpid(pid, &status, WUNTRACED) != pid || !WIFSTOPPED(status))
		return -1;
	return pid;
}
