// SPDX-License-Identifier: GPL-2.0
/*
 * A library that takes records of the program that it is preloaded into, at 1 kHz.
 * It takes them in turn by looking ahead, with a hardware breakpoint for each stop,
 * and by single-stepping. Like the kernel, it reads memory in place and wakes no
 * tracer. Unlike the kernel, both methods pay for a signal at each trap.
 *
 * Times are from the TSC. Reading the thread's CPU time would add 2 us to a record.
 */
#include <signal.h>
#include <stdlib.h>
#include <ucontext.h>
#include <x86intrin.h>
#include <asm/processor-flags.h>
#include <linux/hw_breakpoint.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "arch.h"
#include "bench.h"
#include "truth.h"

#define PERIOD_NS	1000000

static struct totals *totals;
static struct arch_leg leg;
static int clock_fd, stop_fd;
static struct perf_event_attr stop_attr = {
	.type = PERF_TYPE_BREAKPOINT,
	.bp_type = HW_BREAKPOINT_X,
	.bp_len = sizeof(long),
	.sample_period = 1,
	.disabled = 1,
	.sigtrap = 1,
	.remove_on_exec = 1,
};

/* The record that is being taken */
static struct {
	enum { IDLE, TO_A_STOP, ONE_STEP } state;
	struct method *method;
	unsigned int branches, traps;
	u64 start, from;
} record;

static void handle_fault(int number, siginfo_t *info, void *context)
{
	greg_t *ip = &((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];

	if (*ip == (greg_t)load_word)
		*ip = (greg_t)load_failed;
	else
		signal(number, SIG_DFL);
}

static void catch(int number, void (*handler)(int number, siginfo_t *info, void *context))
{
	struct sigaction action = {
		.sa_sigaction = handler,
		.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART,
	};

	if (sigaction(number, &action, NULL))
		err(EXIT_TROUBLE, "sigaction");
}

static bool read_in_place(struct look_ahead *la, void *to, u64 addr, unsigned int size,
			  enum look_ahead_access access)
{
	for (unsigned int at = 0; at < size; at += sizeof(u64)) {
		if (!load_word(to + at, addr + at))
			return false;
	}
	return true;
}

static void get_regs(const greg_t *gregs, u64 regs[NR_REGS])
{
	static const u8 in_order[] = {
		REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI, REG_R8,
		REG_R9, REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15, REG_EFL,
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(in_order); i++)
		regs[i] = gregs[in_order[i]];
	regs[X86_LA_FS_BASE] = (u64)__builtin_thread_pointer();
	regs[X86_LA_GS_BASE] = 0;
}

static void control(int fd, unsigned long request, void *argument)
{
	if (ioctl(fd, request, argument))
		err(EXIT_TROUBLE, "an event's ioctl");
}

/* As in the kernel, the breakpoint stays if the next stop of a record is at the same address. */
static void set_breakpoint(u64 ip)
{
	if (!stop_attr.disabled && stop_attr.bp_addr == ip)
		return;
	stop_attr.bp_addr = ip;
	stop_attr.disabled = 0;
	control(stop_fd, PERF_EVENT_IOC_MODIFY_ATTRIBUTES, &stop_attr);
}

static void clear_breakpoint(void)
{
	if (!stop_attr.disabled)
		control(stop_fd, PERF_EVENT_IOC_DISABLE, NULL);
	stop_attr.disabled = 1;
}

static bool set_stop(greg_t *gregs)
{
	u64 regs[NR_REGS];
	bool found;

	totals->looking -= __rdtsc();
	get_regs(gregs, regs);
	found = look_ahead_run(&leg.la, gregs[REG_RIP], regs, DEPTH - record.branches);
	totals->looking += __rdtsc();
	if (!found)
		return false;

	gregs[REG_EFL] |= X86_EFLAGS_RF;
	set_breakpoint(leg.la.stop.ip);
	record.state = TO_A_STOP;
	return true;
}

/* A system call could pass the trap flag on to a child, or block the signal. */
static bool set_step(greg_t *gregs)
{
	clear_breakpoint();
	record.from = gregs[REG_RIP];
	if (!memcmp((void *)record.from, "\x0f\x05", 2))
		return false;
	gregs[REG_EFL] |= X86_EFLAGS_TF;
	record.state = ONE_STEP;
	return true;
}

/* These two return the branches that they add, or less than 0 to end the record. */
static int after_stop(const greg_t *gregs)
{
	u64 regs[NR_REGS];
	int branches;

	get_regs(gregs, regs);
	branches = look_ahead_confirm(&leg.la, gregs[REG_RIP], regs);
	record.method->records.dropped += branches < 0;
	return branches;
}

static int after_step(greg_t *gregs)
{
	const u8 *code = (void *)record.from;

	gregs[REG_EFL] &= ~X86_EFLAGS_TF;
	/* Stepping is not charged for a trap at every repeat, which a breakpoint could avoid. */
	if (truth_is_unfinished(code, record.from, gregs[REG_RIP]))
		return -1;
	return truth_branch(code, record.from, gregs[REG_RIP]) >= 0;
}

static void start_record(void)
{
	bool steps = totals->stepping.records.count < totals->ahead.records.count;

	control(clock_fd, PERF_EVENT_IOC_DISABLE, NULL);
	/* The program may have set its own handler since the last record. */
	catch(SIGSEGV, handle_fault);
	look_ahead_new_record(&leg.la, false);
	record = (typeof(record)){ .method = steps ? &totals->stepping : &totals->ahead };
	record.start = __rdtsc();
}

static void end_record(void)
{
	clear_breakpoint();
	record.method->cycles += __rdtsc() - record.start;
	count_record(&record.method->records, MIN(record.branches, DEPTH), record.traps);
	record.state = IDLE;
	if (totals->stepping.records.count < totals->wanted)
		control(clock_fd, PERF_EVENT_IOC_ENABLE, NULL);
}

static void handle_trap(int number, siginfo_t *info, void *context)
{
	greg_t *gregs = ((ucontext_t *)context)->uc_mcontext.gregs;
	int more = 0;

	if (record.state == IDLE) {
		start_record();
	} else {
		more = record.state == TO_A_STOP ? after_stop(gregs) : after_step(gregs);
		record.branches += MAX(more, 0);
		record.traps++;
	}
	if (more < 0 || record.branches >= DEPTH || record.traps == MAX_TRAPS ||
	    !((record.method == &totals->ahead && set_stop(gregs)) || set_step(gregs)))
		end_record();
}

static __attribute__((constructor)) void start_sampling(void)
{
	static char stack[1 << 17];
	struct perf_event_attr clock_attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.sample_period = PERIOD_NS,
		.disabled = 1,
		.sigtrap = 1,
		.remove_on_exec = 1,
	};

	totals = mmap(NULL, sizeof(*totals), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE,
		      TOTALS_FD, 0);
	if (totals == MAP_FAILED)
		err(EXIT_TROUBLE, "the sampler has to be started by aheadbench");
	unsetenv("LD_PRELOAD");
	/* The kernel takes no page faults on its own code and data. */
	if (mlock(__ehdr_start, _end - __ehdr_start))
		err(EXIT_TROUBLE, "mlock");

	leg.la.arch = &INTERPRETER;
	leg.la.read = read_in_place;

	sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) }, NULL);
	catch(SIGTRAP, handle_trap);
	stop_attr.bp_addr = (u64)load_failed;
	stop_fd = open_event(&stop_attr);
	clock_fd = open_event(&clock_attr);
	control(clock_fd, PERF_EVENT_IOC_ENABLE, NULL);
}
