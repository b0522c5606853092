// SPDX-License-Identifier: GPL-2.0
#include <elf.h>
#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>
#include <sys/ptrace.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <asm/processor-flags.h>

#include "tracee.h"
#include "truth.h"

#define CACHED_PAGES	64

/* In the layout of XSAVE */
#define XMM_OFFSET	160
#define XSTATE_BV	512
#define YMM_OFFSET	576

struct page {
	u64 addr, epoch;
	bool valid;
	u8 bytes[PAGE_SIZE];
};

struct tracee tracee;

/* Counts the times that the tracee has run, each of which empties the cache. */
static u64 epoch = 1;
static u64 breakpoint, vvar_start, vvar_end;

static void request(int what, u64 addr, const void *data)
{
	if (ptrace(what, tracee.pid, addr, data))
		err(EXIT_TROUBLE, "ptrace operation %d", what);
}

static enum event await(void)
{
	int status;

	epoch++;
	if (waitpid(tracee.pid, &status, 0) < 0)
		err(EXIT_TROUBLE, "waitpid");
	if (!WIFSTOPPED(status)) {
		if (status)
			errx(EXIT_TROUBLE, "the program failed, with wait status %#x", status);
		tracee.pid = 0;
		return GONE;
	}
	request(PTRACE_GETREGS, 0, &tracee.regs);
	tracee.signal = WSTOPSIG(status);
	if (tracee.signal == SIGVTALRM || tracee.signal == SIGWINCH)
		return TICKED;
	tracee.traps++;
	return tracee.signal == SIGTRAP ? TRAPPED : FAULTED;
}

static bool fork_traced(void)
{
	tracee.pid = fork();
	if (tracee.pid < 0)
		err(EXIT_TROUBLE, "fork");
	if (!tracee.pid) {
		if (ptrace(PTRACE_TRACEME, 0, 0, 0))
			err(EXIT_TROUBLE, "cannot be traced");
		return true;
	}
	breakpoint = 0;
	while (await() == TICKED)
		request(PTRACE_CONT, 0, NULL);
	request(PTRACE_SETOPTIONS, 0, (void *)PTRACE_O_EXITKILL);
	return false;
}

/* The kernel changes the clocks there at any time. */
static void find_vvar(void)
{
	char line[PATH_MAX + 128];
	FILE *maps;

	snprintf(line, sizeof(line), "/proc/%d/maps", tracee.pid);
	maps = fopen(line, "r");
	if (!maps)
		err(EXIT_TROUBLE, "%s", line);
	while (fgets(line, sizeof(line), maps)) {
		if (!strstr(line, "[vvar]"))
			continue;
		if (sscanf(line, "%llx-%llx", &vvar_start, &vvar_end) != 2)
			errx(EXIT_TROUBLE, "cannot parse this mapping: %s", line);
	}
	fclose(maps);
}

void tracee_exec(char **argv)
{
	/* The kernel rounds this up to its own tick. */
	static const struct itimerval tick = { { 0, 1000 }, { 0, 1000 } };

	if (!fork_traced())
		return find_vvar();
	if (dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO) >= 0 &&
	    !setitimer(ITIMER_VIRTUAL, &tick, NULL))
		execvp(*argv, argv);
	warn("%s", *argv);
	_exit(EXIT_TROUBLE);
}

void tracee_fork(void)
{
	if (fork_traced())
		_exit(raise(SIGTRAP));
}

void tracee_kill(void)
{
	if (tracee.pid && !kill(tracee.pid, SIGKILL))
		waitpid(tracee.pid, NULL, 0);
	tracee.pid = 0;
}

static bool is_repeating(u64 ip)
{
	u8 code[TRUTH_BYTES];

	return tracee.regs.rip == ip && tracee_read(code, ip, sizeof(code)) &&
	       truth_is_string(code);
}

enum event tracee_step(void)
{
	u64 ip = tracee.regs.rip;
	enum event event;

	do {
		request(PTRACE_SINGLESTEP, 0, NULL);
		event = await();
	} while (event == TICKED || (event == TRAPPED && is_repeating(ip)));
	return event;
}

enum event tracee_continue(void)
{
	request(PTRACE_CONT, 0, NULL);
	return await();
}

static void set_debug_register(int nr, u64 value)
{
	if (ptrace(PTRACE_POKEUSER, tracee.pid, offsetof(struct user, u_debugreg[nr]), value))
		err(EXIT_TROUBLE, "cannot set a hardware breakpoint");
}

enum event tracee_run_to(u64 ip)
{
	if (ip != breakpoint)
		set_debug_register(0, ip);
	if (!breakpoint)
		set_debug_register(7, 1);
	breakpoint = ip;
	if (ip == tracee.regs.rip && !(tracee.regs.eflags & X86_EFLAGS_RF)) {
		tracee.regs.eflags |= X86_EFLAGS_RF;
		tracee_set_regs();
	}
	return tracee_continue();
}

void tracee_clear_breakpoint(void)
{
	if (breakpoint && tracee.pid)
		set_debug_register(7, 0);
	breakpoint = 0;
}

/* It refuses what a back end must: what the task may not read, and the vDSO's data. */
static const u8 *page_at(u64 addr)
{
	static struct page cache[CACHED_PAGES];
	struct page *page = &cache[addr / PAGE_SIZE % CACHED_PAGES];
	struct iovec here = { page->bytes, PAGE_SIZE }, there = { (void *)addr, PAGE_SIZE };

	if (addr >= vvar_start && addr < vvar_end)
		return NULL;
	if (page->addr != addr || page->epoch != epoch) {
		page->valid = process_vm_readv(tracee.pid, &here, 1, &there, 1, 0) == PAGE_SIZE;
		page->addr = addr;
		tracee.pages_read++;
		page->epoch = epoch;
	}
	return page->valid ? page->bytes : NULL;
}

/* Returns false if the first byte cannot be read. Any later ones that cannot are zero. */
bool tracee_read(void *to, u64 addr, unsigned int size)
{
	unsigned int offset = addr % PAGE_SIZE, first = MIN(size, PAGE_SIZE - offset);
	const u8 *page = page_at(addr - offset);

	if (!page)
		return false;
	memcpy(to, page + offset, first);
	if (first < size && !tracee_read(to + first, addr + first, size - first))
		memset(to + first, 0, size - first);
	return true;
}

void tracee_set_regs(void)
{
	epoch++;
	request(PTRACE_SETREGS, 0, &tracee.regs);
}

static unsigned int transfer_fpu(int what, struct iovec *area)
{
	bool avx = __builtin_cpu_supports("avx");

	request(what, avx ? NT_X86_XSTATE : NT_PRFPREG, area);
	return avx ? 4 : 2;
}

unsigned int tracee_get_vectors(u64 vectors[16][4])
{
	u8 state[YMM_OFFSET + 16 * 16] = {};
	struct iovec area = { state, sizeof(state) };
	unsigned int words = transfer_fpu(PTRACE_GETREGSET, &area);

	for (int i = 0; i < 16; i++) {
		memcpy(&vectors[i][0], state + XMM_OFFSET + 16 * i, 16);
		memcpy(&vectors[i][2], state + YMM_OFFSET + 16 * i, 16);
	}
	return words;
}

/* The rest of the FPU goes back to how it was at the first call. */
unsigned int tracee_set_vectors(u64 vectors[16][4])
{
	static u8 state[1 << 15];
	static struct iovec area;

	if (!area.iov_base) {
		area = (struct iovec){ state, sizeof(state) };
		transfer_fpu(PTRACE_GETREGSET, &area);
		state[XSTATE_BV] |= 7;
	}
	for (int i = 0; i < 16; i++) {
		memcpy(state + XMM_OFFSET + 16 * i, &vectors[i][0], 16);
		memcpy(state + YMM_OFFSET + 16 * i, &vectors[i][2], 16);
	}
	return transfer_fpu(PTRACE_SETREGSET, &area);
}
