// SPDX-License-Identifier: GPL-2.0
/*
 * The scanner confirms its rules against the stack, so it is judged with one.
 *
 * The caller's registers are where the table puts them, and the rest of the stack
 * is as misleading as live frames can be. Above the caller's save area, every word
 * belongs to one that points to itself, so any frame that is too large leads to an
 * ancestor. Every other word is a stale return address. There is no back chain, and
 * no dead save area within the frame. Every call is through a pointer, and so does
 * not show which function it entered.
 */
#include <endian.h>
#include <string.h>
#include <sys/param.h>

#include "model.h"
#include "uscan.h"

#define CALLER_SP	0x700000000000UL
#define CALLER_FP	(CALLER_SP + 0x1000)
#define STACK_REACH	0x10000000UL
#define SAVE_AREA	160
#define SP_SLOT		120

/* Code in which every address follows a call. The stack counts as such code too. */
#define FAR_CODE	0x600000000000UL
#define RETURN_ADDRESS	(FAR_CODE + 0x100)
#define STALE_ADDRESS	(FAR_CODE + 0x200)

#define ALLOCATED	0x2008	/* between a frame pointer and the stack pointer */
#define SAMPLES		8
#define REGISTERS	32
#define PAGE		4096UL

struct text text;

static struct {
	unsigned long registers[REGISTERS];	/* 0 if the table says nothing of one */
	struct {
		unsigned long address, value;
	} words[3 * PLACES];
	unsigned int nr_words;
	bool outermost, looked_at_r14;
	uint64_t key;
} task;

static unsigned long word_at(unsigned long address)
{
	for (unsigned int i = 0; i < task.nr_words; i++) {
		if (task.words[i].address == address)
			return task.words[i].value;
	}
	if (task.outermost)
		return 0;
	if (address >= CALLER_SP + SAVE_AREA || address == CALLER_SP + SP_SLOT)
		return address - SP_SLOT;
	return STALE_ADDRESS;
}

static bool is_stack(unsigned long address)
{
	return address - CALLER_SP + STACK_REACH < 2 * STACK_REACH;
}

void user_text_find(struct user_text *mapping, unsigned long address)
{
	unsigned long start = text.start & -PAGE, end = (text.start + text.size + PAGE - 1) & -PAGE;

	if (address >= start && address < end)
		*mapping = (struct user_text){
			.start = start, .size = end - start, .key = task.key,
			.kind = USER_TEXT_FILE, .has_key = true,
		};
	else if (address >= FAR_CODE && address < CALLER_SP + STACK_REACH)
		*mapping = (struct user_text){
			.start = address & -PAGE, .size = PAGE, .kind = USER_TEXT_UNKNOWN,
		};
	else
		*mapping = (struct user_text){ .kind = USER_TEXT_NONE };
}

bool uscan_read_word(struct uscan *scan, unsigned long *word, unsigned long address)
{
	(void)scan;
	*word = word_at(address);
	return is_stack(address);
}

bool uscan_read(struct uscan *scan, void *to, unsigned long address, unsigned int size)
{
	static const uint8_t call[] = { 0x07, 0x07, 0x07, 0x07, 0x0d, 0xe1 };
	uint64_t offset = address - text.start;

	(void)scan;
	memset(to, 0, size);
	if (offset < text.size) {
		memcpy(to, text.bytes + offset, MIN(size, text.size - offset));
	} else if (address >= FAR_CODE && size == sizeof(call)) {
		memcpy(to, call, size);
	} else if (is_stack(address)) {
		for (unsigned int at = 0; at + 8 <= size; at += 8) {
			uint64_t word = htobe64(word_at(address + at));

			memcpy((uint8_t *)to + at, &word, sizeof(word));
		}
	}
	return true;
}

bool uscan_register(struct uscan *scan, unsigned int reg, unsigned long *value)
{
	(void)scan;
	task.looked_at_r14 |= reg == 14;
	*value = task.registers[reg];
	return reg > 15 || *value;
}

bool uscan_is_trampoline(struct uscan *scan, unsigned long address)
{
	(void)scan;
	(void)address;
	return false;
}

static void put_in_registers(const struct places *places, unsigned long value)
{
	for (const struct place *place = places->at; place < places->at + PLACES; place++) {
		if (place->kind == IN_GPR && !task.registers[place->reg])
			task.registers[place->reg] = value - place->offset;
		else if (place->kind == IN_FPR)
			task.registers[USCAN_FPR(place->reg)] = value;
	}
}

static void put_in_memory(const struct places *places, unsigned long value)
{
	for (const struct place *place = places->at; place < places->at + PLACES; place++) {
		if (place->kind != IN_MEMORY)
			continue;
		task.words[task.nr_words].address = task.registers[place->reg] + place->offset;
		task.words[task.nr_words++].value = value;
	}
}

static void set_up(const struct trial *trial)
{
	unsigned long *registers = task.registers;
	struct twins twins = trial->twins;

	memset(registers, 0, sizeof(task.registers));
	task.nr_words = 0;
	task.outermost = trial->outermost;
	task.looked_at_r14 = false;

	put_in_registers(&trial->places[15], CALLER_SP);
	if (twins.other) {
		registers[twins.other] = registers[twins.other] ?: registers[twins.one];
		registers[twins.one] = registers[twins.other];
	}
	put_in_registers(&trial->places[14], RETURN_ADDRESS);
	put_in_registers(&trial->places[11], CALLER_FP);
	registers[15] = registers[15] ?: registers[trial->places[15].at[1].reg] - ALLOCATED;
	registers[14] = registers[14] ?: trial->r14 == R14_UNTOUCHED ? RETURN_ADDRESS : trial->r14;

	put_in_memory(&trial->places[15], CALLER_SP);
	put_in_memory(&trial->places[14], RETURN_ADDRESS);
	put_in_memory(&trial->places[11], CALLER_FP);
}

static enum verdict judge(struct trial *trial, const struct uscan_frame *caller)
{
	unsigned long fp = caller->fp_saved ? word_at(caller->fp) : caller->fp;

	if (caller->ip != RETURN_ADDRESS)
		trial->fault = "the return address";
	else if (caller->sp != CALLER_SP)
		trial->fault = "the stack pointer";
	else if (fp != CALLER_FP)
		trial->fault = "the frame pointer";
	else
		return RIGHT;
	return fp || caller->ip != RETURN_ADDRESS || caller->sp != CALLER_SP ? WRONG : DECLINED;
}

void model_try(struct trial *trial)
{
	const int budget = 2 * USCAN_OVERDRAFT;
	static const char *last_file;
	struct uscan_mappings mappings;
	struct uscan_frame frame;
	struct uscan scan;
	bool found;

	/* The work at a return address is that of a cold cache. */
	if (text.name != last_file || trial->after_call)
		task.key += 1UL << 40;
	last_file = text.name;
	set_up(trial);

	/* A very long function takes the scanner more than one sample. */
	for (int sample = 0; sample < SAMPLES; sample++) {
		frame = (struct uscan_frame){
			.ip = trial->pc,
			.sp = task.registers[15],
			.fp = task.registers[11] ?: STALE_ADDRESS,
			.callee_sp = task.registers[15] - SAVE_AREA,
			.interrupted = !trial->after_call,
		};
		mappings.nr = 0;
		uscan_init(&scan, &mappings, budget);
		found = (frame.interrupted || uscan_arrive(&scan, &frame)) &&
			uscan_step(&scan, &frame);
		if (found || !scan.unfinished)
			break;
	}
	trial->work = budget - scan.budget;
	trial->looked_at_r14 = task.looked_at_r14;
	trial->fault = "";
	trial->verdict = found && uscan_arrive(&scan, &frame) ? judge(trial, &frame) : DECLINED;
}
