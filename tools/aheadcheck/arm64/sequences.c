// SPDX-License-Identifier: GPL-2.0
/*
 * Where the stops go in the sequences that stepping cannot follow. The code is the
 * assembler's and is never run. A label marks each address that a test expects.
 */
#include <assert.h>
#include <stdio.h>
#include <linux/perf_sw_branch_leg.h>

#include "arch.h"

#define AT(label)	({ u64 addr; asm("adr %0, " #label : "=r" (addr)); addr; })
#define PAC_MASK	GENMASK_ULL(54, 48)
#define SIGNATURE	(0x2aULL << 48)

asm(".pushsection .text\n"
"	.arch armv8.8-a+sve\n"
"	.balign 32\n"
"before_add:	nop\n"
"add_load:	ldxr x2, [x0]\n"
"add_middle:	add x2, x2, #1\n"
"add_store:	stxr w3, x2, [x0]\n"
"add_status:	cbnz w3, add_load\n"
"add_done:	udf #0\n"

"before_cas:	nop\n"
"cas_load:	ldaxr x2, [x0]\n"
"		cmp x2, x1\n"
"		b.ne cas_done\n"
"		stlxr w3, x4, [x0]\n"
"cas_status:	cbnz w3, cas_load\n"
"cas_done:	ret\n"
"caller:	udf #0\n"

"turned_store:	stxp w3, x4, x5, [x0]\n"
"		cbz w3, turned_done\n"
"		b cas_load\n"
"turned_done:	udf #0\n"

"weak_store:	stxr w3, x4, [x0]\n"
"		cmp w3, #0\n"
"lone_load:	ldxr x2, [x0]\n"
"		.rept 40; nop; .endr\n"
"lone_done:	udf #0\n"
"cleared_load:	ldxr x2, [x0]\n"
"		clrex\n"
"cleared_done:	udf #0\n"

"copy_first:	cpyfp [x0]!, [x1]!, x2!\n"
"copy_main:	cpyfm [x0]!, [x1]!, x2!\n"
"		cpyfe [x0]!, [x1]!, x2!\n"
"copy_done:	nop\n"

"epilogue:	ldp x29, x30, [sp], #16\n"
"		autiasp\n"
"epilogue_ret:	ret\n"
"poll:		ldr x19, [sp, #8]\n"
"poll_test:	cbz x19, poll\n"
"		udf #0\n"
"signed_load:	autdza x0\n"
"		ldr x2, [x0]\n"
"		cbnz x2, caller\n"
"		udf #0\n"
"failed_auth:	autiza x1\n"
"failed_test:	tbz x1, #53, caller\n"
"		udf #0\n"

"system_call:	svc #0\n"
"breakpoint:	brk #0\n"
"to_itself:	b to_itself\n"
"far_return:	eret\n"
"streaming:	.inst 0xd503477f\n"
"	.popsection\n");

static struct arch_leg leg;
static u64 regs[NR_REGS], data[2];
static bool has_threads;

static bool read_own(struct look_ahead *la, void *to, u64 addr, unsigned int size,
		     enum look_ahead_access access)
{
	if (access == LOOK_AHEAD_DATA && has_threads)
		return false;
	if (access != LOOK_AHEAD_CODE && addr - (u64)data >= sizeof(data))
		return false;
	memcpy(to, (void *)addr, size);
	return true;
}

/* Returns the stop, or 0. */
static u64 stop_from(u64 ip)
{
	look_ahead_new_record(&leg.la, false);
	return look_ahead_run(&leg.la, ip, regs, 16) ? leg.la.stop.ip : 0;
}

/* There is no stop from @ip, and this is the way past it. */
static bool goes(u64 ip, enum leg_way way, u64 next)
{
	struct leg_obstacle obstacle;

	if (stop_from(ip))
		return false;
	leg.la.ip = ip;
	obstacle = arch_leg_examine(&leg.la);
	return obstacle.way == way && (way == LEG_NO_WAY || obstacle.next == next);
}

static void the_status_of_a_store_is_seen_and_not_guessed(void)
{
	assert(stop_from(AT(before_add)) == AT(add_status));
	has_threads = true;
	assert(stop_from(AT(add_load)) == AT(add_status));
	assert(stop_from(AT(add_status)) == AT(add_done) && !leg.la.stop.taken);
}

static void a_retry_that_a_tick_caused_is_leapt_over(void)
{
	assert(stop_from(AT(add_middle)) == AT(add_store));
	assert(goes(AT(add_store), LEG_LEAP, AT(add_done)));
	assert(goes(AT(turned_store), LEG_LEAP, AT(turned_done)));
	assert(goes(AT(weak_store), LEG_NO_WAY, 0));
}

static void a_retry_is_recorded_unless_an_interrupt_came(void)
{
	regs[3] = 1;
	assert(stop_from(AT(add_status)) && leg.la.stop.taken == 1);
	leg.interrupted = true;
	assert(goes(AT(add_status), LEG_LEAP, AT(add_done)));
	regs[19] = 1;
	assert(stop_from(AT(poll_test)));
	regs[3] = 0;
	assert(stop_from(AT(add_status)) == AT(add_done));
}

static void a_compare_and_swap_is_followed_if_nothing_else_can_write(void)
{
	assert(stop_from(AT(before_cas)) == AT(cas_status));
	regs[1] = 1;
	assert(stop_from(AT(before_cas)) == AT(caller) && leg.la.stop.taken == 2);
}

static void a_compare_and_swap_among_threads_is_leapt_over(void)
{
	has_threads = true;
	assert(stop_from(AT(before_cas)) == AT(cas_load));
	assert(goes(AT(cas_load), LEG_LEAP, AT(cas_done)));
}

static void a_load_exclusive_with_no_store_does_not_hold_the_leg(void)
{
	assert(stop_from(AT(lone_load)) == AT(lone_done));
	assert(stop_from(AT(cleared_load)) == AT(cleared_done));
}

static void no_stop_is_within_a_copy(void)
{
	assert(stop_from(AT(copy_first)) == AT(copy_done));
	assert(stop_from(AT(copy_main)) == AT(copy_done));
}

static void among_threads_only_an_epilogue_is_believed(void)
{
	has_threads = true;
	data[1] = AT(caller) | SIGNATURE;
	assert(stop_from(AT(epilogue)) == AT(caller) && leg.la.branch[0].from == AT(epilogue_ret));
	assert(stop_from(AT(poll)) == AT(poll_test));
}

static void a_pointer_is_followed_whatever_its_tag_and_signature(void)
{
	regs[0] |= SIGNATURE | 0x5cULL << 56;
	data[0] = 1;
	assert(stop_from(AT(signed_load)) == AT(caller));
}

static void an_authentication_may_fail_without_a_fault(void)
{
	assert(stop_from(AT(failed_auth)) == AT(failed_test));
}

static void only_what_goes_on_is_passed(void)
{
	assert(goes(AT(system_call), LEG_PASS, AT(breakpoint)));
	assert(goes(AT(streaming), LEG_PASS, AT(streaming) + 4));
	assert(goes(AT(breakpoint), LEG_NO_WAY, 0));
	assert(goes(AT(caller), LEG_NO_WAY, 0));
	assert(goes(AT(to_itself), LEG_NO_WAY, 0));
	assert(goes(AT(far_return), LEG_NO_WAY, 0));
	assert(goes(AT(before_add) + 2, LEG_NO_WAY, 0));
	regs[ARM64_LA_LR] |= SIGNATURE;
	assert(goes(AT(cas_done), LEG_NO_WAY, 0));
}

static void reset(void)
{
	memset(regs, 0, sizeof(regs));
	memset(data, 0, sizeof(data));
	regs[0] = (u64)data;
	regs[ARM64_LA_SP] = (u64)data;
	regs[ARM64_LA_LR] = AT(caller);
	has_threads = false;
	leg.interrupted = false;
}

#define RUN(test)	(reset(), test(), puts(#test))

int main(void)
{
	leg.la.arch = &INTERPRETER;
	leg.la.read = read_own;
	leg.pac_mask = PAC_MASK;
	RUN(the_status_of_a_store_is_seen_and_not_guessed);
	RUN(a_retry_that_a_tick_caused_is_leapt_over);
	RUN(a_retry_is_recorded_unless_an_interrupt_came);
	RUN(a_compare_and_swap_is_followed_if_nothing_else_can_write);
	RUN(a_compare_and_swap_among_threads_is_leapt_over);
	RUN(a_load_exclusive_with_no_store_does_not_hold_the_leg);
	RUN(no_stop_is_within_a_copy);
	RUN(among_threads_only_an_epilogue_is_believed);
	RUN(a_pointer_is_followed_whatever_its_tag_and_signature);
	RUN(an_authentication_may_fail_without_a_fault);
	RUN(only_what_goes_on_is_passed);
	return 0;
}
