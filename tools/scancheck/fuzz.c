// SPDX-License-Identifier: GPL-2.0
/*
 * libFuzzer target: whatever the code and the stack, the scanner stays within its
 * memory and its budget, and takes the same steps every time.
 */
#include <assert.h>
#include <stdint.h>
#include <string.h>

#include "uscan.h"

#define HEADER		4
#define STACK		0x700000000000UL
#define STACK_SIZE	0x100000
#define STEPS		4
#define BUDGET		4096

static const uint8_t *code;
static size_t code_size;
static unsigned long code_addr, pc;
static enum user_text_kind kind;
static bool endless;
static uint64_t key;

void user_text_find(struct user_text *text, unsigned long addr)
{
	*text = (struct user_text){
		.start = addr & -0x100000UL, .size = 0x100000, .key = key, .kind = kind,
		.has_key = kind == USER_TEXT_FILE,
	};
	if (kind == USER_TEXT_UNKNOWN)
		text->size = 0;
}

/* Every other word points to its own save area, and the rest into the code. */
bool uscan_read_word(struct uscan *scan, unsigned long *word, unsigned long addr)
{
	(void)scan;
	*word = addr & 8 ? addr - 120 : addr % 48 ? code_addr + addr * 5 % code_size : addr + 176;
	return addr - STACK < STACK_SIZE;
}

bool uscan_read(struct uscan *scan, void *to, unsigned long addr, unsigned int size)
{
	unsigned long offset = addr - code_addr;

	(void)scan;
	assert(size && size <= USCAN_WINDOW);
	if (!endless && (offset > code_size || size > ((code_size + 4095) & -4096UL) - offset))
		return false;
	for (unsigned int done = 0, part; done < size; done += part) {
		size_t from = (offset + done) % code_size;

		part = code_size - from < size - done ? code_size - from : size - done;
		memcpy((uint8_t *)to + done, code + from, part);
	}
	return true;
}

bool uscan_register(struct uscan *scan, unsigned int reg, unsigned long *value)
{
	(void)scan;
	assert(reg < USCAN_FPR(16));
	*value = reg == 11 || reg >= 15 ? STACK : code_addr + (pc + 6 * reg) % code_size;
	return true;
}

bool uscan_is_trampoline(struct uscan *scan, unsigned long addr)
{
	(void)scan;
	return !addr;
}

/* Returns a hash of the frames. */
static unsigned long walk(bool interrupted, int junk)
{
	struct uscan_frame frame = {
		.ip = pc, .sp = STACK, .fp = STACK, .interrupted = interrupted,
	};
	struct uscan_mappings mappings = {};
	unsigned long hash = 0;
	struct uscan scan;

	memset(&scan, junk, sizeof(scan));
	key += 0x123456789abcd00;
	uscan_init(&scan, &mappings, BUDGET);
	for (int i = 0; i < STEPS; i++) {
		if (!(frame.interrupted || uscan_arrive(&scan, &frame)) ||
		    !uscan_step(&scan, &frame))
			break;
		assert(!frame.interrupted && frame.sp % 8 == 0);
		hash = hash * 31 + frame.ip * 7 + frame.sp;
	}
	assert(scan.budget >= -USCAN_OVERDRAFT);
	return hash;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const enum user_text_kind kinds[] = {
		USER_TEXT_FILE, USER_TEXT_FILE, USER_TEXT_MUTABLE, USER_TEXT_UNKNOWN,
	};
	static const unsigned long places[] = { 0, 0x10000, 0x10f80, -4096UL };

	if (size < HEADER + 2)
		return 0;
	code = data + HEADER;
	code_size = (size - HEADER) & ~1UL;
	code_addr = places[data[0] & 3];
	endless = data[0] & 4;
	kind = kinds[data[0] >> 4 & 3];
	pc = code_addr + 2 * (data[1] << 8 | data[2]) % code_size;

	assert(walk(data[0] & 8, 0) == walk(data[0] & 8, 0xff));
	return 0;
}
