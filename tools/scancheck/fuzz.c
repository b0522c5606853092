// SPDX-License-Identifier: GPL-2.0
/*
 * libFuzzer target: whatever the code, the scanner stays within its memory and
 * its budget, gives a rule that the walker can use, and gives it every time.
 */
#include <assert.h>
#include <stdint.h>
#include <string.h>

#include "unwind_user_scan.h"

/* What one step can overspend: a look-back, a prologue, and a few faults. */
#define OVERDRAFT	2048
#define HEADER		4

static const uint8_t *code;
static size_t code_size;
static unsigned long code_addr;
static bool endless;
static unsigned int reads;

bool uscan_read_text(struct uscan *scan, void *to, unsigned long addr, unsigned int size)
{
	unsigned long offset = addr - code_addr;

	assert(to == scan->text && size <= USCAN_WINDOW && !(addr & 1));
	reads++;
	if (!endless && (offset > code_size || size > ((code_size + 4095) & -4096UL) - offset))
		return false;
	for (unsigned int done = 0, part; done < size; done += part) {
		size_t from = (offset + done) % code_size;

		part = code_size - from < size - done ? code_size - from : size - done;
		memcpy((uint8_t *)to + done, code + from, part);
	}
	return true;
}

static bool scan_once(unsigned long pc, bool after_call, int junk, struct uscan_rule *rule)
{
	struct uscan scan;
	bool found;

	memset(&scan, junk, sizeof(scan));
	memset(rule, 0, sizeof(*rule));
	reads = 0;
	uscan_init(&scan, 4 * USCAN_FRAME_BUDGET);
	if (after_call)
		uscan_follows_call(&scan, pc);
	found = uscan_frame(&scan, pc, after_call, rule);
	assert(scan.budget >= 3 * USCAN_FRAME_BUDGET - OVERDRAFT);
	assert(reads <= (USCAN_FRAME_BUDGET + OVERDRAFT) / 4);
	return found;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const unsigned long places[] = { 0, 0x10000, 0x10f80, -4096UL };
	struct uscan_rule rule, again;
	bool after_call, found;
	unsigned long pc;

	if (size < HEADER + 2)
		return 0;
	code = data + HEADER;
	code_size = (size - HEADER) & ~1UL;
	code_addr = places[data[0] & 3];
	endless = data[0] & 4;
	after_call = data[0] & 8;
	pc = code_addr + 2 * (data[1] << 8 | data[2]) % code_size;

	found = scan_once(pc, after_call, 0, &rule);
	assert(found == scan_once(pc, after_call, 0xff, &again));
	assert(!memcmp(&rule, &again, sizeof(rule)));
	for (int reg = 0; found && reg < USCAN_REGS; reg++) {
		struct uscan_value value = rule.reg[reg];

		assert(value.how != USCAN_LOST && value.base < USCAN_REGS);
		assert(value.how != USCAN_FPR || (value.offset >= 0 && value.offset < 16));
		/* A call has destroyed %r14 and the floating-point registers. */
		assert(!after_call || (value.how != USCAN_FPR && value.base != USCAN_RA));
	}
	return 0;
}
