// SPDX-License-Identifier: GPL-2.0
#include <elf.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>
#include <sys/ptrace.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/wait.h>

#include "aheadcheck.h"

#define CACHED_PAGES	64

struct page {
	u64 addr, epoch;
	bool valid;
	u8 bytes[SMALL_PAGE];
};

struct tracee tracee;

/* Counts the times that the tracee has run, each of which empties the cache. */
static u64 epoch = 1;
static u64 breakpoint, vvar_start, vvar_end;
/* The tracee's /proc/PID/mem, in a kernel that has no process_vm_readv() */
static int memory = -1;

void tracee_request(int what, u64 addr, const void *data)
{
	if (ptrace(what, tracee.pid, addr, data))
		err(EXIT_TROUBLE, "ptrace operation %d", what);
}

size_t tracee_regset(int what, int regset, void *data, size_t size)
{
	struct iovec area = { data, size };

	tracee_request(what, regset, &area);
	return area.iov_len;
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
	tracee_regset(PTRACE_GETREGSET, NT_PRSTATUS, &tracee.regs, sizeof(tracee.regs));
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
	if (memory >= 0)
		close(memory);
	memory = -1;
	while (await() == TICKED)
		tracee_request(PTRACE_CONT, 0, NULL);
	tracee_request(PTRACE_SETOPTIONS, 0, (void *)PTRACE_O_EXITKILL);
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
	static const struct itimerval tick = { { 0, TICK_MICROSECONDS }, { 0, TICK_MICROSECONDS } };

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

static enum event step_once(const u8 *code)
{
	u64 ip = cpu_ip();
	enum event event;

	do {
		tracee_request(PTRACE_SINGLESTEP, 0, NULL);
		event = await();
	} while (event == TICKED || (event == TRAPPED && truth_is_unfinished(code, ip, cpu_ip())));
	return event;
}

/*
 * An emulated arm64 guest now and then reports a step that it has not made. If nothing has
 * changed, it is either that or a branch to itself, which another step does not change either.
 */
enum event tracee_step(const u8 *code)
{
	u64 ip = cpu_ip(), before[NR_REGS], after[NR_REGS];
	enum event event;

	cpu_get_regs(before);
	event = step_once(code);
	if (event != TRAPPED || cpu_ip() != ip)
		return event;
	cpu_get_regs(after);
	return memcmp(before, after, sizeof(after)) ? event : step_once(code);
}

enum event tracee_continue(void)
{
	tracee_request(PTRACE_CONT, 0, NULL);
	return await();
}

enum event tracee_run_to(u64 ip)
{
	cpu_move_breakpoint(breakpoint, ip);
	breakpoint = ip;
	return tracee_continue();
}

void tracee_clear_breakpoint(void)
{
	if (breakpoint && tracee.pid)
		cpu_move_breakpoint(breakpoint, 0);
	breakpoint = 0;
}

static bool copy_page(void *to, u64 addr)
{
	struct iovec here = { to, SMALL_PAGE }, there = { (void *)addr, SMALL_PAGE };
	char path[32];

	if (memory < 0) {
		if (process_vm_readv(tracee.pid, &here, 1, &there, 1, 0) == SMALL_PAGE)
			return true;
		if (errno == EFAULT)
			return false;
		snprintf(path, sizeof(path), "/proc/%d/mem", tracee.pid);
		memory = open(path, O_RDONLY | O_CLOEXEC);
		if (memory < 0)
			err(EXIT_TROUBLE, "%s", path);
	}
	return pread(memory, to, SMALL_PAGE, addr) == SMALL_PAGE;
}

/* It refuses what a back end must: what the task may not read, and the vDSO's data. */
static const u8 *page_at(u64 addr)
{
	static struct page cache[CACHED_PAGES];
	struct page *page = &cache[addr / SMALL_PAGE % CACHED_PAGES];

	if (addr >= vvar_start && addr < vvar_end)
		return NULL;
	if (page->addr != addr || page->epoch != epoch) {
		page->valid = copy_page(page->bytes, addr);
		page->addr = addr;
		page->epoch = epoch;
	}
	return page->valid ? page->bytes : NULL;
}

/* Returns false if the first byte cannot be read. Any later ones that cannot are zero. */
bool tracee_read(void *to, u64 addr, unsigned int size)
{
	unsigned int offset = addr % SMALL_PAGE, first = MIN(size, SMALL_PAGE - offset);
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
	tracee_regset(PTRACE_SETREGSET, NT_PRSTATUS, &tracee.regs, sizeof(tracee.regs));
}
