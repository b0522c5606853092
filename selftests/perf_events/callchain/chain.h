/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Compare the kernel's call chain with the one that the program noted itself.
 *
 * The sample is the page fault of a store to a fresh page, so it comes exactly
 * once, at a known instruction.
 */
#ifndef SELFTESTS_CALLCHAIN_CHAIN_H
#define SELFTESTS_CALLCHAIN_CHAIN_H

#include "arch.h"
#include "sampler.h"

#define MAX_CHAIN	300

#ifndef noinline
#define noinline	__attribute__((__noinline__))
#endif

struct chain {
	unsigned int nr;
	unsigned long ip[MAX_CHAIN];
};

/* The calls that are open on this thread, outermost first */
extern __thread struct chain open_calls;

/* Notes a call. Being one itself, it also makes its caller set up a frame. */
void enter(void *return_address);
#define ENTER()		enter(__builtin_return_address(0))
#define LEAVE()		(open_calls.nr--)

/* Where INLINE_STORE() or INLINE_SYSCALL() is to note that this function was interrupted */
unsigned long *interrupted_at(void);

/* Notes a return address into a signal trampoline. */
void enter_handler(void *return_address);

struct probe {
	struct sampler sampler;
	char *page;
	struct chain expected;		/* innermost first, from here on */
	struct chain user;
	unsigned int nr_kernel;
};

void chain_attr(struct perf_event_attr *attr);

/* With a NULL @attr, the event is chain_attr()'s. Returns a negative errno on failure. */
int probe_open(struct probe *probe, const struct perf_event_attr *attr);
void probe_close(struct probe *probe);

/* Take the open calls as the answer. */
void probe_expect(struct probe *probe);

/* Fault on the probe's page, from a function of its own. */
void probe_hit(struct probe *probe);

/* Read the sample of that fault. Returns false if there is none. */
bool probe_read(struct probe *probe);
void probe_take(struct probe *probe, const struct sample *sample);

/*
 * Returns how many of the expected entries the chain starts with, or -1 if it
 * differs before either ends. Prints both unless all of them match.
 */
int probe_matches(const struct probe *probe);

/* Call @then below @depth more frames. */
void descend(unsigned int depth, void (*then)(struct probe *), struct probe *probe);

#if HAS_OWN_RESTORER
/* In assembly. The handler stores to frameless_page, at frameless_store. */
void own_restorer(void);
void frameless_handler(int sig);
extern const char frameless_store[];
extern char *frameless_page;
#endif

#endif
