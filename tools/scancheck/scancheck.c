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

#include "truth.h"
#include "unwind_user_scan.h"

enum verdict { RIGHT, DECLINED, WRONG, VERDICTS };

struct tally {
	unsigned long count[VERDICTS];
	unsigned long work;
};

struct score {
	struct tally anywhere, returns;
	unsigned long corrected;
};

/* The executable segment of the file being checked. */
static struct {
	const char *name;
	const uint8_t *bytes;
	uint64_t start, size;
} text;

static bool list;
static unsigned long stride = 1;

/* Like a mapping, the segment is readable up to page boundaries. */
bool uscan_read_text(struct uscan *scan, void *to, unsigned long addr, unsigned int size)
{
	uint64_t offset = addr - text.start;

	(void)scan;
	if (offset >= text.size || addr + size > ((text.start + text.size + 4095) & -4096UL))
		return false;
	memset(to, 0, size);
	memcpy(to, text.bytes + offset, size < text.size - offset ? size : text.size - offset);
	return true;
}

static struct place place_of(struct uscan_value value)
{
	int gpr = value.base == USCAN_FP ? 11 : value.base == USCAN_RA ? 14 : 15;

	switch (value.how) {
	case USCAN_SUM:
		return (struct place){ IN_GPR, gpr, value.offset };
	case USCAN_LOAD:
		return (struct place){ IN_MEMORY, gpr, value.offset };
	case USCAN_FPR:
		return (struct place){ IN_FPR, value.offset, 0 };
	default:
		return (struct place){ NOWHERE, 0, 0 };
	}
}

static void print_place(struct place place)
{
	if (place.kind == IN_GPR)
		printf("r%d%+ld", place.reg, place.offset);
	else if (place.kind == IN_MEMORY)
		printf("%ld(r%d)", place.offset, place.reg);
	else if (place.kind == IN_FPR)
		printf("f%d", place.reg);
	else
		printf("none");
}

static void judge(uint64_t pc, bool after_call, const struct truth *truth, struct tally *tally)
{
	static const int gprs[USCAN_REGS] = { [USCAN_FP] = 11, [USCAN_RA] = 14, [USCAN_SP] = 15 };
	enum verdict verdict = truth->outermost ? RIGHT : DECLINED;
	struct uscan_rule rule;
	struct uscan scan;

	uscan_init(&scan, USCAN_FRAME_BUDGET);
	if (uscan_frame(&scan, pc, after_call, &rule)) {
		verdict = RIGHT;
		for (int reg = 0; reg < USCAN_REGS; reg++) {
			if (!truth_allows(&truth->gpr[gprs[reg]], place_of(rule.reg[reg])))
				verdict = WRONG;
		}
	}
	tally->count[verdict]++;
	tally->work += USCAN_FRAME_BUDGET - scan.budget;
	if (!list || verdict == RIGHT)
		return;

	printf("%s %#" PRIx64 " %s%s", text.name, pc, verdict == WRONG ? "wrong" : "declined",
	       after_call ? " return" : "");
	for (int reg = 0; verdict == WRONG && reg < USCAN_REGS; reg++) {
		printf("  r%d: ", gprs[reg]);
		print_place(place_of(rule.reg[reg]));
		printf(", table ");
		print_place(truth->gpr[gprs[reg]].at[0]);
	}
	putchar('\n');
}

static void check_function(Dwarf_CFI *cfi, uint64_t start, uint64_t end, struct score *score)
{
	struct function function = { .start = start, .end = end };
	static unsigned long count;
	struct recent recent = {};
	uint64_t pc = start;

	truth_survey(&function, text.bytes + (start - text.start));
	while (pc < function.templates) {
		const uint8_t *insn = text.bytes + (pc - text.start);
		unsigned int length = truth_length(insn);
		struct truth truth;

		if (pc + length > end || !truth_at(cfi, &function, pc, &recent, &truth))
			break;
		if (count++ % stride == 0) {
			judge(pc, false, &truth, &score->anywhere);
			score->corrected += truth.corrected;
			if ((insn[0] == 0xc0 && insn[1] == 0xe5) ||
			    (insn[0] == 0x0d && insn[1] > 0xe0 && insn[1] < 0xf0))
				judge(pc + length, true, &truth, &score->returns);
		}
		truth_pass(&recent, insn);
		pc += length;
	}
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

static unsigned long total(const struct tally *tally)
{
	return tally->count[RIGHT] + tally->count[DECLINED] + tally->count[WRONG];
}

static double share(const struct tally *tally, enum verdict verdict)
{
	return total(tally) ? 100.0 * tally->count[verdict] / total(tally) : 0;
}

static void add(struct tally *sum, const struct tally *tally)
{
	for (int verdict = 0; verdict < VERDICTS; verdict++)
		sum->count[verdict] += tally->count[verdict];
	sum->work += tally->work;
}

static void print_tally(const struct tally *tally)
{
	printf(" %9lu %7.3f%% %7.4f%% %5lu", total(tally), share(tally, RIGHT), share(tally, WRONG),
	       total(tally) ? tally->work / total(tally) : 0);
}

static void print_score(const char *name, const struct score *score)
{
	printf("%-28s", name);
	print_tally(&score->anywhere);
	print_tally(&score->returns);
	printf(" %7lu\n", score->corrected);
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
	"usage: scancheck [-l] [-s N] [-r PERCENT] [-w PERCENT] ELF-FILE...\n"
	"  -l  list each address that is declined or wrong\n"
	"  -s  look at every Nth instruction only\n"
	"  -r  fail if less than this is right, over all files (99)\n"
	"  -w  fail if more than this is wrong (0.01)\n";

int main(int argc, char **argv)
{
	double min_right = 99, max_wrong = 0.01;
	struct score all = {};
	int option;

	while ((option = getopt(argc, argv, "ls:r:w:")) != -1) {
		if (option == 'l')
			list = true;
		else if (option == 's')
			stride = parse_option(optarg, 1, 1e6);
		else if (option == 'r')
			min_right = parse_option(optarg, 0, 100);
		else if (option == 'w')
			max_wrong = parse_option(optarg, 0, 100);
		else
			break;
	}
	if (option != -1 || optind == argc) {
		fputs(usage, stderr);
		return 2;
	}

	elf_version(EV_CURRENT);
	printf("%-28s %9s %8s %8s %5s %9s %8s %8s %5s %7s\n", "", "addresses", "right", "wrong",
	       "work", "returns", "right", "wrong", "work", "amended");
	for (int i = optind; i < argc; i++) {
		struct score score = {};

		check_file(argv[i], &score);
		print_score(text.name, &score);
		add(&all.anywhere, &score.anywhere);
		add(&all.returns, &score.returns);
		all.corrected += score.corrected;
	}
	print_score("all", &all);
	return share(&all.anywhere, RIGHT) < min_right || share(&all.anywhere, WRONG) > max_wrong;
}
