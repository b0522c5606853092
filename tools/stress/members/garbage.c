// SPDX-License-Identifier: GPL-2.0
/* A confined child runs random bytes as code, on random bytes as its stack. */
#include <grp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "child.h"
#include "choice.h"
#include "damage.h"
#include "events.h"
#include "random_code.h"

#define SIZE		65536
#define USED		8192		/* at the end of each mapping, before a hole */
#define LEAPS		32
#define LEAP_US		5000
#define SPARE_ID	60999		/* no other process has it, so none can be signalled */

/* Beyond a relative branch's reach of this program, and of the s390 kernel's address */
#define CODE_AT		(1UL << 40)
#define STACK_AT	(CODE_AT + 2 * SIZE)

static __u32 *code;
static unsigned long *stack;

static unsigned long in_code(void)
{
	return (unsigned long)(code + choose_below(USED / sizeof(*code)));
}

static unsigned long in_stack(void)
{
	return (unsigned long)(stack + 2 * choose_below(USED / 2 / sizeof(*stack)));
}

/* Never a kernel address, so that one in a sample is a leak */
static unsigned long any_value(void)
{
	unsigned long value;

	if (!one_in(3))
		return one_in(2) ? in_code() : in_stack();
	do {
		value = choose_word();
		value >>= one_in(2) ? choose_below(64) : 0;
	} while (in_kernel(value));
	return value;
}

static void *map_before_hole(unsigned long at)
{
	char *start = mmap((void *)at, SIZE, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);

	MUST(start != MAP_FAILED);
	return start + SIZE - USED;
}

static void make_code(void)
{
	static const unsigned int wildness[] = { 1, 4, 32, 256 };
	unsigned int odds = CHOOSE(wildness);

	code = map_before_hole(CODE_AT);
	for (size_t i = 0; i < USED / sizeof(*code); i += 2) {
		tame_words(&code[i]);
		if (one_in(odds)) {
			code[i] = wild_word();
			code[i + 1] = wild_word();
		}
	}
	__builtin___clear_cache((char *)code, (char *)code + USED);
	MUST(!mprotect((void *)CODE_AT, SIZE, PROT_READ | PROT_EXEC));
}

/* Some words are what an unwinder hopes for: a link upwards, or an s390 save area's %r15. */
static void make_stack(void)
{
	unsigned int odds = 1 + choose_below(8);

	stack = map_before_hole(STACK_AT);
	for (size_t i = 0; i < USED / sizeof(*stack); i++) {
		if (one_in(odds))
			stack[i] = any_value();
		else if (i & 1)
			stack[i] = (unsigned long)&stack[i] - 15 * sizeof(*stack);
		else
			stack[i] = one_in(2) ? in_code() :
					       (unsigned long)&stack[i] + 16 * choose_below(32);
	}
}

/* Whatever stops the code, start it again elsewhere. The thread pointer is lost by now. */
static void leap(int sig, siginfo_t *info, void *context)
{
	static unsigned int leaps;
	unsigned long ip = in_code() & ~7UL, sp = in_stack();

	aim_context(context, ip, sp, in_code(), any_value);
	if (leaps++ == LEAPS)
		_exit(0);
}

static void catch_everything(void)
{
	static const int signals[] = { SIGILL, SIGSEGV, SIGBUS, SIGFPE, SIGTRAP, SIGALRM };
	struct sigaction action = { .sa_sigaction = leap, .sa_flags = SA_SIGINFO | SA_ONSTACK };
	static char room[65536];

	sigfillset(&action.sa_mask);
	MUST(!sigaltstack(&(stack_t){ .ss_sp = room, .ss_size = sizeof(room) }, NULL));
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		MUST(!sigaction(signals[i], &action, NULL));
}

/* The code has no system call, but it might jump to one. Leave that nothing to work with. */
static void confine(void)
{
	MUST(!chroot("."));
	MUST(!setrlimit(RLIMIT_NPROC, &(struct rlimit){}));
	MUST(!setrlimit(RLIMIT_CORE, &(struct rlimit){}));
	MUST(!setrlimit(RLIMIT_AS, &(struct rlimit){}));
	MUST(!setrlimit(RLIMIT_CPU, &(struct rlimit){ 60, 60 }));
	MUST(!setgroups(0, NULL) && !setgid(SPARE_ID) && !setuid(SPARE_ID));
	board_leave();
	MUST(!close_range(0, ~0U, 0));
}

static int run_garbage(unsigned long seed)
{
	struct itimerval timer = { { 0, LEAP_US }, { 0, LEAP_US } };

	choices_start(seed, 0, 0);
	make_code();
	make_stack();
	catch_everything();
	confine();
	MUST(!setitimer(ITIMER_REAL, &timer, NULL));
	for (;;)
		pause();
}

static void enter_empty_directory(void)
{
	char path[] = "/tmp/stress.XXXXXX";

	MUST(mkdtemp(path) && !chdir(path) && !rmdir(path));
}

static void profile_garbage(void)
{
	struct child child = child_start(run_garbage, choose_word());
	struct events events;
	int status;

	events_open(&events, child.pid, -1, false);
	child_release(&child);
	if (damage == DAMAGE_CRASHED)
		MUST(!kill(child.pid, SIGKILL));
	status = child_wait(&child);
	/* Random code may well destroy its process. An exit status is a failure of our own code. */
	if (WIFSIGNALED(status))
		excuse(CRASHED, 1);
	else if (status)
		fail("a changed result: a child ended with wait status %#x", status);
	else
		count(RESULTS, 1);
	events_close(&events);
}

const struct member garbage_member = {
	.name = "garbage",
	.setup = enter_empty_directory,
	.round = profile_garbage,
	.needs = NEEDS(SAMPLES) | NEEDS(ENTRIES) | NEEDS(RESULTS),
};
