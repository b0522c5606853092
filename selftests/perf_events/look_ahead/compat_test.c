// SPDX-License-Identifier: GPL-2.0
/* A 32-bit task is sampled, but its stacks are empty. */

#include <elf.h>
#include <sys/prctl.h>

#include "kselftest_harness.h"
#include "branches.h"

/* LOOP is a branch to itself. On x86 it would be one in 64-bit code too. */
#ifdef __x86_64__
#define MACHINE		EM_386
#define ELF_FLAGS	0
#define LOOP		0xfeeb
#endif
#ifdef __aarch64__
#define MACHINE		EM_ARM
#define ELF_FLAGS	EF_ARM_EABI_VER5
#define LOOP		0xeafffffe
#endif

#define BASE		0x100000
#define ENTRY		(BASE + offsetof(struct program, code))
#define SAMPLES		100

/* Made here, so that the test needs no 32-bit compiler */
static const struct program {
	Elf32_Ehdr header;
	Elf32_Phdr segment;
	__u32 code;
} program = {
	.header = {
		.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS32, ELFDATA2LSB,
			     EV_CURRENT },
		.e_type = ET_EXEC,
		.e_machine = MACHINE,
		.e_version = EV_CURRENT,
		.e_entry = ENTRY,
		.e_phoff = offsetof(struct program, segment),
		.e_flags = ELF_FLAGS,
		.e_ehsize = sizeof(Elf32_Ehdr),
		.e_phentsize = sizeof(Elf32_Phdr),
		.e_phnum = 1,
	},
	.segment = {
		.p_type = PT_LOAD,
		.p_vaddr = BASE,
		.p_filesz = sizeof(struct program),
		.p_memsz = sizeof(struct program),
		.p_flags = PF_R | PF_X,
	},
	.code = LOOP,
};

/* Returns an errno. The 64-bit code first leaves the task with spare runs. */
static int become_32_bit(void)
{
	char name[] = "loop", *arguments[2] = { name };
	int file = memfd_create(name, MFD_CLOEXEC);

	if (write(file, &program, sizeof(program)) != sizeof(program) ||
	    prctl(PR_SET_PDEATHSIG, SIGKILL) || raise(SIGSTOP))
		return errno;
	for (double end = seconds() + 0.05; seconds() < end; )
		across_straight_code.run(100, NULL, 0);
	fexecve(file, arguments, arguments + 1);
	return errno;
}

TEST(empty_stacks)
{
	struct perf_event_attr attr = branch_attr(BR(ANY));
	unsigned long samples = 0, entries = 0, entries_before = 0;
	double end = seconds() + 20;
	struct sampler sampler;
	struct sample sample;
	int status;
	pid_t child;

	REQUIRE_BRANCHES();
	child = fork();
	if (!child)
		_exit(become_32_bit());
	ASSERT_EQ(child, waitpid(child, &status, WUNTRACED));
	ASSERT_EQ(0, sampler_open(&sampler, &attr, child, -1, -1));
	ASSERT_EQ(0, kill(child, SIGCONT));

	while (samples < SAMPLES && seconds() < end) {
		usleep(50000);
		if (waitpid(child, &status, WNOHANG)) {
			ASSERT_EQ(W_EXITCODE(ENOEXEC, 0), status);
			SKIP(return, "32-bit programs cannot run here");
		}
		while (sampler_next(&sampler, &sample)) {
			samples += sample.ip == ENTRY;
			*(sample.ip == ENTRY ? &entries : &entries_before) += sample.nr_branches;
		}
	}
	EXPECT_EQ(0, kill(child, SIGKILL));
	EXPECT_LE(SAMPLES, samples);
	EXPECT_LT(0, entries_before);
	EXPECT_EQ(0, entries);
	sampler_close(&sampler);
}

TEST_HARNESS_MAIN
