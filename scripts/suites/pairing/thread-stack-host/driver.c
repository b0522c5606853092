// SPDX-License-Identifier: GPL-2.0
/*
 * Runs perf's "Thread stack" suite without the rest of perf. The functions here stand in
 * for the threads, maps and symbols that the suite merely holds.
 *
 * With no argument, lists the cases. With a number, runs that case.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "tests/tests.h"
#include "util/machine.h"
#include "util/maps.h"
#include "util/symbol.h"
#include "util/thread.h"
#include "util/thread-stack.h"

int verbose;

int eprintf(int level __maybe_unused, int var __maybe_unused, const char *fmt, ...)
{
	va_list args;
	int ret;

	va_start(args, fmt);
	ret = vfprintf(stderr, fmt, args);
	va_end(args);
	return ret;
}

struct thread *thread__new(pid_t pid, pid_t tid)
{
	RC_STRUCT(thread) * object = calloc(1, sizeof(*object));
	struct thread *thread;

	if (ADD_RC_CHK(thread, object)) {
		thread__set_pid(thread, pid);
		thread__set_tid(thread, tid);
	}
	return thread;
}

void thread__put(struct thread *thread)
{
	if (!thread)
		return;
	thread_stack__free(thread);
	RC_CHK_FREE(thread);
}

uint16_t thread__e_machine_endian(struct thread *thread, struct machine *machine __maybe_unused,
				  uint32_t *e_flags __maybe_unused,
				  bool *is_big_endian __maybe_unused)
{
	return RC_CHK_ACCESS(thread)->e_machine;
}

struct maps *maps__new(struct machine *machine)
{
	return (struct maps *)machine;
}

struct machine *maps__machine(const struct maps *maps)
{
	return (struct machine *)maps;
}

/* The suite always says where its kernel starts. */
int machine__get_kernel_start(struct machine *machine __maybe_unused)
{
	abort();
}

struct symbol *symbol__new(u64 start, u64 len, u8 binding __maybe_unused, u8 type __maybe_unused,
			   const char *name)
{
	size_t size = strlen(name) + 1;
	struct symbol *sym = calloc(1, sizeof(*sym) + size);

	if (sym) {
		sym->start = start;
		sym->end = start + len;
		memcpy(sym->name, name, size);
	}
	return sym;
}

void symbol__delete(struct symbol *sym)
{
	free(sym);
}

int main(int argc, char **argv)
{
	struct test_suite *suite = &suite__thread_stack;

	for (int i = 0; suite->test_cases[i].name; i++) {
		if (argc == 1)
			puts(suite->test_cases[i].desc);
		else if (i == atoi(argv[1]))
			return suite->test_cases[i].run_case(suite, i) != TEST_OK;
	}
	return argc != 1;
}
