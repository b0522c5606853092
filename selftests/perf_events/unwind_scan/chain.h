/* SPDX-License-Identifier: GPL-2.0 */
/* Take the user call chain at a chosen instruction, by way of a page fault. */
#ifndef UNWIND_SCAN_CHAIN_H
#define UNWIND_SCAN_CHAIN_H

#include "sampler.h"

#define MODE		"unwind_user_scan"
#define CHAIN_MAX	127
#define PAGE		4096

struct chain {
	unsigned int nr;
	unsigned long ips[CHAIN_MAX];
};

struct tripwire {
	struct sampler sampler;
	char *page;
	long old_mode;
};

/* Returns why the test has to be skipped, or NULL. Ends the test on any other failure. */
const char *tripwire_open(struct tripwire *wire, bool in_kernel);
void tripwire_close(struct tripwire *wire);

/* The chain of the first fault on the page since the last call, which makes it absent again. */
struct chain tripwire_chain(struct tripwire *wire);

struct chain chain_of(const struct sample *sample);

/* Does the chain start with these addresses, of which NULLs are left out? Prints it if not. */
bool chain_starts(const struct chain *chain, const void *const *expected, unsigned int count);

#define CHAIN_STARTS(chain, ...)						\
	chain_starts(chain, (const void *[]){ __VA_ARGS__ },			\
		     sizeof((const void *[]){ __VA_ARGS__ }) / sizeof(void *))

/* shapes.S */
void call_shape(void *page, const void *shape);
void run_with(const unsigned long *gprs);
extern const void *call_shape_caller;
extern const char call_shape_return[], leaf[], leaf_at[], no_chain[], no_chain_return[];
extern const char system_call[], system_call_at[];

#endif
