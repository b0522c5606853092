// SPDX-License-Identifier: GPL-2.0
/*
 * stale v8|budget|preempted|recovered: walks a made-up stack whose stale words would confirm a
 * false frame. Prints the frames, and fails unless they are the true ones.
 */
#include <endian.h>
#include <stdio.h>
#include <string.h>

#include "insn.h"
#include "uscan.h"

#define CODE		0x100000UL
#define STACK		0x7000000UL
#define MAX_FRAMES	5
#define FULL_BUDGET	16384

#define BASR		"\x0d\xe1"
#define EMIT(bytes)	emit(bytes, sizeof(bytes) - 1)

static u8 code[0x10000], stack[0x8000];
static enum user_text_kind kind;
static unsigned long here, gprs[16];

void user_text_find(struct user_text *text, unsigned long addr)
{
	*text = (struct user_text){ .kind = USER_TEXT_NONE };
	if (addr - CODE < sizeof(code))
		*text = (struct user_text){
			.start = CODE, .size = sizeof(code), .key = 1UL << 40, .kind = kind,
			.has_key = kind == USER_TEXT_FILE,
		};
}

bool uscan_read(struct uscan *scan, void *to, unsigned long addr, unsigned int size)
{
	(void)scan;
	if (addr - CODE <= sizeof(code) - size)
		return memcpy(to, code + (addr - CODE), size);
	return addr - STACK <= sizeof(stack) - size && memcpy(to, stack + (addr - STACK), size);
}

bool uscan_read_word(struct uscan *scan, unsigned long *word, unsigned long addr)
{
	if (!uscan_read(scan, word, addr, sizeof(*word)))
		return false;
	*word = be64toh(*word);
	return true;
}

bool uscan_register(struct uscan *scan, unsigned int reg, unsigned long *value)
{
	(void)scan;
	*value = reg < 16 ? gprs[reg] : 0;
	return true;
}

bool uscan_is_trampoline(struct uscan *scan, unsigned long addr)
{
	(void)scan;
	(void)addr;
	return false;
}

/* Returns the address after the bytes. */
static unsigned long emit(const void *bytes, size_t size)
{
	memcpy(code + here, bytes, size);
	here += size;
	return CODE + here;
}

static void store(unsigned long offset, u64 word)
{
	word = htobe64(word);
	memcpy(stack + offset, &word, sizeof(word));
}

/* Does a walk from the return address @ips[0] give those @nr frames, and no more? */
static bool walks(const unsigned long *ips, int nr, unsigned long fp, int left)
{
	struct uscan_frame frame = { .ip = ips[0], .sp = STACK, .fp = fp, .callee_sp = STACK };
	struct uscan_mappings mappings = {};
	struct uscan scan;
	bool right = true;
	int found = 0;

	uscan_init(&scan, &mappings, FULL_BUDGET);
	scan.budget = left;
	while (found < MAX_FRAMES && uscan_arrive(&scan, &frame)) {
		printf("%#lx ", frame.ip);
		right &= found < nr && frame.ip == ips[found];
		found++;
		if (!uscan_step(&scan, &frame))
			break;
	}
	printf("with %d units\n", left);
	return right && found == nr;
}

/* V8 does not write the word at %r15 before it calls C, and that is where HotSpot links. */
static bool v8(void)
{
	unsigned long ips[MAX_FRAMES];

	kind = USER_TEXT_MUTABLE;
	for (int i = 0; i < MAX_FRAMES; i++) {
		here = 0x1000 * (i + 1);
		EMIT("\xe3\xf0\xff\xf0\xff\x71");	/* lay %r15,-16(%r15) */
		EMIT("\xe3\xe0\xf0\x08\x00\x24");	/* stg %r14,8(%r15) */
		EMIT("\xe3\xb0\xf0\x00\x00\x24");	/* stg %r11,0(%r15) */
		EMIT("\x41\xb0\xf0\x00");		/* la %r11,0(%r15) */
		ips[i] = EMIT(BASR);
		EMIT("\xb9\x04\x00\xfb");		/* lgr %r15,%r11 */
		EMIT("\xe3\xb0\xf0\x00\x00\x04");	/* lg %r11,0(%r15) */
		EMIT("\xe3\xe0\xf0\x08\x00\x04");	/* lg %r14,8(%r15) */
		EMIT("\x41\xf0\xf0\x10\x07\xfe");	/* la %r15,16(%r15); br %r14 */
		store(0x100 * i, STACK + 0x100 * (i + 1));
		store(0x100 * i + 8, ips[i]);
	}
	store(0, STACK + 0x200);
	return walks(ips, MAX_FRAMES, STACK + 0x100, FULL_BUDGET);
}

/*
 * An interpreter's cold part follows a function with a smaller frame, of which a
 * dead save area is left. A scan that is cut short must neither use nor keep that size.
 */
static bool budget(void)
{
	const unsigned long hot = 0x4000, dispatch = hot + 16;
	unsigned long ip;
	u32 distance;

	kind = USER_TEXT_FILE;
	here = 0x1000;
	EMIT("\xeb\xef\xf0\x70\x00\x24");	/* stmg %r14,%r15,112(%r15) */
	EMIT("\xe3\xf0\xff\x60\xff\x71" BASR);	/* lay %r15,-160(%r15) */
	EMIT("\xeb\xef\xf1\x10\x00\x04");	/* lmg %r14,%r15,272(%r15) */
	EMIT("\x07\xfe\x07\x07");		/* br %r14; nopr %r7 */
	for (int i = 0; i < 450; i++)
		EMIT("\xb9\x04\x00\x23");	/* lgr %r2,%r3 */
	ip = EMIT(BASR);
	distance = htobe32((dispatch - here) / 2);
	EMIT("\xc0\xf4");			/* jg dispatch */
	emit(&distance, sizeof(distance));

	here = hot;
	EMIT("\xeb\x6f\xf0\x30\x00\x24");	/* stmg %r6,%r15,48(%r15) */
	EMIT("\xe3\xf0\xfe\xc0\xff\x71");	/* lay %r15,-320(%r15) */
	EMIT("\xb9\x04\x00\xa2");		/* lgr %r10,%r2 */
	EMIT("\xe3\x10\xa0\x00\x00\x04");	/* lg %r1,0(%r10) */
	EMIT("\x07\xf1");			/* br %r1 */

	for (unsigned long area = 160; area <= 320; area += 160) {
		here += 0x1000;
		store(area + 112, EMIT(BASR));
		store(area + 120, STACK + area);
	}
	return walks(&ip, 1, 0, 300) && walks(&ip, 1, 0, FULL_BUDGET);
}

/*
 * Go's signal handler makes up a call of asyncPreempt, which ends with a branch to
 * where the goroutine was. %r14 is that code's own by then, and would skip it.
 */
static bool preempted(void)
{
	unsigned long resumed, ip, pushed, popped, end;
	bool right = true;

	kind = USER_TEXT_FILE;
	here = 0x1000;
	gprs[14] = EMIT(BASR);
	resumed = EMIT("\x07\x00\x07\x07\xb9\x04\x00\x23");	/* padding; lgr %r2,%r3 */
	EMIT("\x07\xfe");			/* br %r14 */

	here = 0x2000;
	EMIT("\xb2\x22\x00\xa0");		/* ipm %r10 */
	EMIT("\xe3\xe0\xff\x08\xff\x24");	/* stg %r14,-248(%r15) */
	EMIT("\xa7\xfb\xff\x08" BASR);		/* aghi %r15,-248 */
	pushed = EMIT("\xe3\xe0\xf0\xf8\x00\x04");	/* lg %r14,248(%r15) */
	popped = EMIT("\xa7\xfb\x01\x00");	/* aghi %r15,256 */
	EMIT("\xe3\xa0\xff\x00\xff\x04");	/* lg %r10,-256(%r15) */
	end = EMIT("\x07\xfa");			/* br %r10 */
	store(0, resumed);
	store(248, gprs[14]);

	for (ip = pushed; ip < end; ip += uinsn_length(code + (ip - CODE))) {
		struct uscan_frame frame = { .ip = ip, .interrupted = true };
		struct uscan_mappings mappings = {};
		struct uscan scan;

		gprs[15] = ip < popped ? STACK : STACK + 256;
		frame.sp = gprs[15];
		gprs[10] = ip == end - 2 ? resumed : 0;
		uscan_init(&scan, &mappings, FULL_BUDGET);
		if (uscan_step(&scan, &frame) && frame.ip != resumed) {
			printf("%#lx has the caller %#lx\n", ip, frame.ip);
			right = false;
		}
	}
	return right;
}

/* After a panic, Go loads a function's stack, and only much later branches into that function. */
static bool recovered(void)
{
	struct uscan_frame frame = { .sp = STACK, .interrupted = true };
	struct uscan_mappings mappings = {};
	struct uscan scan;

	kind = USER_TEXT_FILE;
	here = 0x1000;
	store(0, EMIT(BASR));
	gprs[6] = EMIT("\x07\x00\x07\x07\xb9\x04\x00\x23");	/* padding; lgr %r2,%r3 */
	EMIT("\xe3\xe0\xf0\x00\x00\x04");	/* lg %r14,0(%r15) */
	EMIT("\xa7\xfb\x00\x30\x07\xfe");	/* aghi %r15,48; br %r14 */

	here = 0x2000;
	EMIT("\xe3\xf0\x50\x00\x00\x04");	/* lg %r15,0(%r5) */
	for (int i = 0; i < 8; i++)
		EMIT("\xe5\x48\x50\x00\x00\x00");	/* mvghi 0(%r5),0 */
	frame.ip = EMIT("\xe3\x60\x50\x08\x00\x04");	/* lg %r6,8(%r5) */
	EMIT("\x07\xf6");			/* br %r6 */

	gprs[14] = 0;
	gprs[15] = STACK;
	uscan_init(&scan, &mappings, FULL_BUDGET);
	if (!uscan_step(&scan, &frame))
		return true;
	printf("its caller is %#lx\n", frame.ip);
	return false;
}

int main(int argc, char **argv)
{
	if (argc == 2 && !strcmp(argv[1], "v8"))
		return !v8();
	if (argc == 2 && !strcmp(argv[1], "budget"))
		return !budget();
	if (argc == 2 && !strcmp(argv[1], "preempted"))
		return !preempted();
	if (argc == 2 && !strcmp(argv[1], "recovered"))
		return !recovered();
	fprintf(stderr, "usage: stale v8|budget|preempted|recovered\n");
	return 2;
}
