// SPDX-License-Identifier: GPL-2.0
/*
 * walkcheck [-k] [-l] [-s PERCENT] FILE...
 *
 * Interrupts each function of a ppc64le binary at each instruction, with made-up registers and a
 * made-up stack, and asks the kernel's walker for its caller. Every word that has no meaning
 * holds a plausible return address, as a stale one would. -l lists the addresses that fail.
 * -k asks the simpler code that serves kernel call chains instead. An instruction is then
 * "short" if only a general register holds the return address, as in the linker's PLT stub.
 * The status is 1 if any is wrong, or more than PERCENT of a file's are short.
 */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "callchain_top.h"
#include "internal.h"
#include "truth.h"

#define LOAD_BIAS	0x100000000UL

/* The callers' code lies below the file's. Each of these follows a call. */
#define CALLERS		(LOAD_BIAS - 0x10000)
#define TRUE_RETURN	(CALLERS + 0x100)
#define OUTER_RETURN	(CALLERS + 0x200)
#define STALE_RETURN	(CALLERS + 0x300)

#define STACK		0x7ffff0000000UL
#define STACK_SIZE	0x10000000UL
#define ENTRY_SP	(STACK + STACK_SIZE / 2)
#define OUTER_SP	(ENTRY_SP + 0x100)

#define BCTRL		0x4e800421
#define BL		0x48000001
#define BL_REACH	(1 << 25)

enum outcome { RIGHT, SHORT, WRONG, NR_OUTCOMES };

static struct image *image;
static const struct function *function;
static const struct state *state;
static u32 true_call;
static u64 kernel_words;

static u64 value_of(struct value v)
{
	switch (v.kind) {
	case VALUE_RETURN:
		return TRUE_RETURN;
	case VALUE_CODE:
		return LOAD_BIAS + v.n;
	case VALUE_STACK:
		return ENTRY_SP + v.n;
	case VALUE_NUMBER:
		return v.n;
	default:
		return STALE_RETURN;
	}
}

static u64 stack_word(u64 addr)
{
	if (addr == ENTRY_SP)
		return OUTER_SP;
	if (addr == value_of(state->regs[1]))
		return ENTRY_SP;
	if (addr == ENTRY_SP + 16 && state->saved)
		return TRUE_RETURN;
	return addr == OUTER_SP + 16 ? OUTER_RETURN : STALE_RETURN;
}

static u32 code_word(u64 addr)
{
	const struct code *code = image_code(image, addr - LOAD_BIAS);

	if (code)
		return load(code_at(code, addr - LOAD_BIAS, 4), 4, false);
	if (addr == TRUE_RETURN - 4)
		return true_call;
	return addr == OUTER_RETURN - 4 || addr == STALE_RETURN - 4 ? BCTRL : 0;
}

static bool is_text(u64 addr)
{
	return addr >= CALLERS && addr < LOAD_BIAS + image->end;
}

bool ustack_copy(struct ustack *walk, void *to, unsigned long addr, size_t size)
{
	const struct code *code = image_code(image, addr - LOAD_BIAS);

	if (code && code_at(code, addr - LOAD_BIAS, size)) {
		memcpy(to, code_at(code, addr - LOAD_BIAS, size), size);
	} else if (addr - STACK < STACK_SIZE) {
		for (size_t i = 0; i < size / 8; i++)
			((u64 *)to)[i] = stack_word(addr + 8 * i);
	} else if (is_text(addr)) {
		for (size_t i = 0; i < size / 4; i++)
			((u32 *)to)[i] = code_word(addr + 4 * i);
	} else {
		return false;
	}
	return true;
}

void user_text_find(struct user_text *text, unsigned long addr)
{
	*text = (struct user_text){ .kind = USER_TEXT_NONE };
	if (is_text(addr))
		*text = (struct user_text){
			.start = CALLERS, .size = LOAD_BIAS + image->end - CALLERS,
			.kind = USER_TEXT_FILE,
		};
}

unsigned long ustack_real_return(unsigned long ret, unsigned long sp)
{
	return ret;
}

bool read_kernel_word(unsigned long addr, u32 *word)
{
	*word = code_word(addr);
	kernel_words++;
	return is_text(addr);
}

int kernel_text_address(unsigned long addr)
{
	return is_text(addr);
}

int kallsyms_lookup_size_offset(unsigned long addr, unsigned long *size, unsigned long *offset)
{
	*size = function->end - function->start;
	*offset = addr - LOAD_BIAS - function->start;
	return 1;
}

static bool finds_kernel_caller(u64 ip, unsigned long lr)
{
	u64 sp = value_of(state->regs[1]), chain = stack_word(sp);
	const struct { u64 ip, sp; } callers[] = {
		[TOP_NO_FRAME] = { lr, sp },
		[TOP_POPPED] = { stack_word(sp + LR_SAVE), sp },
		[TOP_UNSAVED] = { lr, chain },
		[TOP_SAVED] = { stack_word(chain + LR_SAVE), chain },
	};
	enum top_return top = callchain_find_top_return(ip, &lr, 0, chain - sp);

	if (top == TOP_SAVING || top == TOP_LOST)
		return false;
	/* The chain then has both candidates, unless they are equal. */
	if (top == TOP_UNKNOWN)
		top = callers[TOP_SAVED].ip == lr ? TOP_SAVED : TOP_NO_FRAME;
	return callers[top].ip == TRUE_RETURN && callers[top].sp == ENTRY_SP;
}

static enum outcome judge_as_kernel(u64 addr, u64 *work)
{
	u64 ip = LOAD_BIAS + addr, lr = value_of(state->regs[REG_LINK]);
	bool right;

	if (lr != TRUE_RETURN && !state->saved)
		return SHORT;
	/* Where paths meet, LR is the true address on some, and that of a call on others. */
	right = finds_kernel_caller(ip, lr == STALE_RETURN ? ip + 4 : lr);
	*work += kernel_words;
	if (lr == STALE_RETURN)
		right &= finds_kernel_caller(ip, TRUE_RETURN);
	kernel_words = 0;
	return right ? RIGHT : WRONG;
}

static enum outcome judge_as_user(u64 addr, u64 *work)
{
	struct ustack walk = { .frame.ip = LOAD_BIAS + addr };
	bool found;

	for (int i = 0; i < 32; i++)
		walk.frame.reg[i] = value_of(state->regs[i]);
	walk.frame.reg[REG_LR] = value_of(state->regs[REG_LINK]);
	walk.frame.reg[REG_CTR] = value_of(state->regs[TRUTH_CTR]);
	ustack_start(&walk, WALK_BUDGET);
	found = ustack_step(&walk);
	*work += WALK_BUDGET - walk.budget;
	if (!found)
		return SHORT;
	return walk.frame.ip == TRUE_RETURN && frame_sp(&walk.frame) == ENTRY_SP ? RIGHT : WRONG;
}

/* A direct call tells the walker where the function starts, so every other function gets none. */
static u32 call_to_function(size_t number)
{
	u64 distance = LOAD_BIAS + function->start - (TRUE_RETURN - 4);

	return number % 2 && distance < BL_REACH ? BL | distance : BCTRL;
}

static bool check_file(const char *path, enum outcome (*judge)(u64 addr, u64 *work), bool list,
		       double max_short)
{
	u64 counts[NR_OUTCOMES] = {}, work = 0, judged;
	char *error;

	image = zalloc(sizeof(*image));
	image->path = copy_string(path);
	error = image_read(image, path);
	if (error || image->arch != &arch_ppc64le)
		die("%s: %s", path, error ?: "not for ppc64le");
	image_index(image);
	for (size_t i = 0; i < image->nr_functions; i++) {
		struct state *states;

		function = &image->functions[i];
		states = truth_of(image, function);
		true_call = call_to_function(i);
		state = states;
		for (u64 addr = function->start; addr + 4 <= function->end; addr += 4, state++) {
			enum outcome outcome;

			if (!state->reached)
				continue;
			outcome = judge(addr, &work);
			counts[outcome]++;
			if (list && outcome != RIGHT)
				printf("%s %llx in %llx\n", outcome == WRONG ? "wrong" : "short",
				       addr, function->start);
		}
		free(states);
	}
	judged = counts[RIGHT] + counts[SHORT] + counts[WRONG];
	if (!judged)
		die("%s: no unwind rules", path);
	printf("%s: %llu judged, %llu short, %llu wrong, %.1f units each\n", path, judged,
	       counts[SHORT], counts[WRONG], (double)work / judged);
	return !counts[WRONG] && 100.0 * counts[SHORT] <= max_short * judged;
}

int main(int argc, char **argv)
{
	bool as_kernel = false, list = false, holds = true;
	double max_short = 100;
	int option;

	while ((option = getopt(argc, argv, "kls:")) != -1) {
		if (option == 'k')
			as_kernel = true;
		else if (option == 'l')
			list = true;
		else if (option != 's' || sscanf(optarg, "%lf", &max_short) != 1)
			break;
	}
	if (option != -1 || optind == argc)
		die("usage: walkcheck [-k] [-l] [-s PERCENT] FILE...");
	for (int i = optind; i < argc; i++)
		holds &= check_file(argv[i], as_kernel ? judge_as_kernel : judge_as_user, list,
				    max_short);
	return holds ? STATUS_HOLDS : STATUS_FAILS;
}
