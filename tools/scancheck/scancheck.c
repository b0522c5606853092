// SPDX-License-Identifier: GPL-2.0
/*
 * Compare the kernel's s390 code scanner with .eh_frame, at every instruction
 * of some ELF files, and again at every return address.
 */
#include <endian.h>
#include <err.h>
#include <fcntl.h>
#include <gelf.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "flow.h"
#include "model.h"

static bool list;
static unsigned long stride = 1;

static bool is_call(const uint8_t *insn)
{
	return (insn[0] == 0xc0 && insn[1] == 0xe5) ||
	       (insn[0] == 0x0d && insn[1] > 0xe0 && insn[1] < 0xf0);
}

/* What a function that has saved %r14 can have in it */
struct r14_values {
	uint64_t stale;		/* follows one of its calls, or is 0 */
	bool overwritten;	/* on the way here, for sure */
};

/* larl, brasl, basr, or a load or an addition from memory */
static bool overwrites_r14(const uint8_t *insn)
{
	return insn[1] >> 4 == 14 &&
	       (insn[0] == 0x0d || (insn[0] == 0xc0 && (insn[1] == 0xe0 || insn[1] == 0xe5)) ||
		(insn[0] == 0xe3 && (insn[5] == 0x04 || insn[5] == 0x18)));
}

/* The worst of what happens with each of them */
static struct trial try_each_r14(struct trial trial, struct r14_values r14)
{
	const uint64_t values[] = { R14_JUNK, r14.stale, r14.overwritten ? 0 : R14_UNTOUCHED };
	struct trial worst = { .looked_at_r14 = true };

	for (int i = 0; i < 3 && worst.looked_at_r14; i++) {
		trial.r14 = values[i];
		if (!trial.r14)
			continue;
		model_try(&trial);
		if (!i || trial.verdict > worst.verdict)
			worst = trial;
	}
	return worst;
}

static void judge(uint64_t pc, bool after_call, struct r14_values r14, const struct truth *truth,
		  struct tally *tally)
{
	struct trial trial = {
		.pc = pc, .after_call = after_call, .places = truth->gpr, .twins = truth->twins,
		.outermost = truth->outermost,
	};
	struct trial result = try_each_r14(trial, r14);

	if (truth->outermost)
		result.verdict = result.verdict == DECLINED ? RIGHT : WRONG;
	tally->count[result.verdict]++;
	tally->work += result.work;
	if (result.verdict == RIGHT && !truth->outermost && truth_is_amended(truth)) {
		trial.places = truth->table;
		trial.twins = (struct twins){};
		tally->amended += try_each_r14(trial, r14).verdict != RIGHT;
	}
	if (list && result.verdict != RIGHT)
		printf("%s %#" PRIx64 " %s%s%s%s\n", text.name, pc,
		       result.verdict == WRONG ? "wrong" : "declined", after_call ? " return" : "",
		       *result.fault ? "  " : "", result.fault);
}

/* Any call but that of _mcount, after which "lg %r14,8(%r15)" puts the register back */
static bool leaves_r14_stale(const struct function *function, uint64_t pc)
{
	const uint8_t *insn = function->code + (pc - function->start);

	return is_call(insn) &&
	       (pc + 12 > function->end || memcmp(insn + 6, "\xe3\xe0\xf0\x08\x00\x04", 6));
}

/* The return address of a function's first call, or 0 */
static uint64_t first_return(const struct function *function)
{
	for (uint64_t pc = function->start; pc + 6 <= function->end;) {
		const uint8_t *insn = function->code + (pc - function->start);

		if (leaves_r14_stale(function, pc))
			return pc + insn_length(insn);
		pc += insn_length(insn);
	}
	return 0;
}

static bool is_padding(const uint8_t *insn)
{
	return insn[0] == 0x07 && insn[1] == 0x07;
}

/* @end is where the next function starts, or else the segment's end, which may hold data. */
static void check_function(Dwarf_CFI *cfi, uint64_t start, uint64_t end, struct score *score)
{
	struct function function = {
		.code = text.bytes + (start - text.start), .start = start, .end = end,
	};
	struct recent recent = {};
	struct r14_values r14 = { first_return(&function), false };
	unsigned int length;

	truth_survey(&function);
	for (uint64_t pc = start; pc < end; pc += length) {
		const uint8_t *insn = function.code + (pc - start);
		struct truth truth;

		length = insn_length(insn);
		if (pc + length > end || pc >= function.templates ||
		    !truth_at(cfi, &function, pc, &recent, &truth)) {
			if (end == text.start + text.size)
				break;
			score->left_out += !is_padding(insn);
			recent = (struct recent){};
			continue;
		}
		if (score->described++ % stride == 0) {
			judge(pc, false, r14, &truth, &score->anywhere);
			if (is_call(insn))
				judge(pc + length, true, r14, &truth, &score->returns);
		}
		truth_pass(&recent, &truth, insn);
		r14.stale = leaves_r14_stale(&function, pc) ? pc + length : r14.stale;
		r14.overwritten = overwrites_r14(insn) ||
				  (r14.overwritten && !never_falls_through(insn));
	}
	free(function.reach);
}

static const uint8_t *find_segment(Elf *elf, const char *path, unsigned int type,
				   unsigned int flags, GElf_Phdr *phdr)
{
	size_t size;
	const char *file = elf_rawfile(elf, &size);

	for (int i = 0; gelf_getphdr(elf, i, phdr); i++) {
		if (phdr->p_type != type || (phdr->p_flags & flags) != flags)
			continue;
		if (phdr->p_offset > size || phdr->p_filesz > size - phdr->p_offset)
			errx(2, "%s: truncated", path);
		return (const uint8_t *)file + phdr->p_offset;
	}
	errx(2, "%s: no %s segment", path, type == PT_LOAD ? "executable" : ".eh_frame_hdr");
}

static int32_t word(const uint8_t *bytes)
{
	int32_t value;

	memcpy(&value, bytes, sizeof(value));
	return be32toh(value);
}

/* libdw cannot list functions, but .eh_frame_hdr has their addresses in order. */
static void check_functions(Elf *elf, const char *path, Dwarf_CFI *cfi, struct score *score)
{
	GElf_Phdr phdr;
	const uint8_t *hdr = find_segment(elf, path, PT_GNU_EH_FRAME, 0, &phdr);
	uint64_t count, text_end = text.start + text.size;

	if (phdr.p_filesz < 12 || word(hdr) != 0x011b033b)
		errx(2, "%s: .eh_frame_hdr has no table, or an unusual one", path);
	count = (uint32_t)word(hdr + 8);
	if (12 + 8 * count > phdr.p_filesz)
		errx(2, "%s: .eh_frame_hdr is truncated", path);
	for (uint64_t i = 0; i < count; i++) {
		uint64_t start = phdr.p_vaddr + word(hdr + 12 + 8 * i);
		uint64_t next = i + 1 < count ? phdr.p_vaddr + word(hdr + 20 + 8 * i) : text_end;

		if (start >= text.start && start < next && next <= text_end)
			check_function(cfi, start, next, score);
	}
}

static void check_file(const char *path, struct score *score)
{
	int fd = open(path, O_RDONLY);
	GElf_Ehdr ehdr;
	GElf_Phdr phdr;
	Dwarf_CFI *cfi;
	Elf *elf;

	if (fd < 0)
		err(2, "%s", path);
	elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	if (!gelf_getehdr(elf, &ehdr) || ehdr.e_machine != EM_S390 ||
	    ehdr.e_ident[EI_CLASS] != ELFCLASS64)
		errx(2, "%s: not an s390x ELF file", path);
	text.name = basename(path);
	text.bytes = find_segment(elf, path, PT_LOAD, PF_X, &phdr);
	text.start = phdr.p_vaddr;
	text.size = phdr.p_filesz;
	cfi = dwarf_getcfi_elf(elf);
	if (!cfi)
		errx(2, "%s: no .eh_frame", path);
	check_functions(elf, path, cfi, score);
	if (!score->anywhere.work)
		errx(2, "%s: .eh_frame describes no code", path);
	dwarf_cfi_end(cfi);
	elf_end(elf);
	close(fd);
}

static double parse_option(const char *arg, double low, double high)
{
	char *end;
	double value = strtod(arg, &end);

	if (end == arg || *end || !(value >= low && value <= high))
		errx(2, "'%s' is not a number from %g to %g", arg, low, high);
	return value;
}

static const char usage[] =
	"usage: scancheck [-l] [-s N] [-r|-w|-a|-u PERCENT]... ELF-FILE...\n"
	"  -l  list each address that is declined or wrong\n"
	"  -s  look at every Nth instruction only\n"
	"Fail if in any one file, of the addresses or of the return addresses,\n"
	"  -r  less than this is right (99)\n"
	"  -w  more than this is wrong (0.001)\n"
	"  -a  more than this is right only by an amendment to the table (10)\n"
	"  -u  more than this is left out, for want of a table (1)\n";

int main(int argc, char **argv)
{
	static struct limits limits = { .right = 99, .wrong = 0.001, .amended = 10, .left_out = 1 };
	struct score all = {};
	bool passed = true;
	int option;

	while ((option = getopt(argc, argv, "ls:r:w:a:u:")) != -1) {
		if (option == 'l')
			list = true;
		else if (option == 's')
			stride = parse_option(optarg, 1, 1e6);
		else if (option == 'r')
			limits.right = parse_option(optarg, 0, 100);
		else if (option == 'w')
			limits.wrong = parse_option(optarg, 0, 100);
		else if (option == 'a')
			limits.amended = parse_option(optarg, 0, 100);
		else if (option == 'u')
			limits.left_out = parse_option(optarg, 0, 100);
		else
			break;
	}
	if (option != -1 || optind == argc) {
		fputs(usage, stderr);
		return 2;
	}

	elf_version(EV_CURRENT);
	setlinebuf(stdout);
	score_print_heading();
	for (int i = optind; i < argc; i++) {
		struct score score = {};

		check_file(argv[i], &score);
		score_print(text.name, &score);
		passed &= score_is_within(text.name, &score, &limits);
		score_add(&all, &score);
	}
	score_print("all", &all);
	return !passed;
}
