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
void handler(int signo);
void escaping_handler(int signo);
void escape(int signo);
extern const char call_shape_return[];
extern const char leaf[], leaf_at[];
extern const char before_prologue[], before_prologue_at[];
extern const char in_prologue[], in_prologue_at[];
extern const char in_body[], in_body_at[];
extern const char in_epilogue[], in_epilogue_at[];
extern const char indirect_tail_call[], indirect_tail_call_at[];
extern const char saves_in_fprs[], saves_in_fprs_at[];
extern const char expoline[], expoline_at[];
extern const char jump_table[], jump_table_at[];
extern const char system_call[], system_call_at[];
extern const char raises[], raises_at[];
extern const char traps[], traps_at[];
extern const char undefined[], undefined_at[];
extern const char stepped[], stepped_at[];
extern const char no_chain[], no_chain_return[];
extern const char packed_stack[], packed_stack_return[];
extern const char variable_frame[], variable_frame_return[], uses_r11_at[];
extern const char never_returns[], never_returns_return[];
extern const char two_frames[], two_frames_return[], second_frame[], second_frame_return[];

#endif
