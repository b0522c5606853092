// SPDX-License-Identifier: GPL-2.0
/*
 * Reading the parameter "run" calls four functions by every route, and gives for each its
 * name, its calls, and the sums of the watched argument and of the results.
 */
#include <linux/bcd.h>
#include <linux/kernel.h>
#include <linux/module.h>
#include <linux/sysfs.h>

#define DIRECT_CALLS	64
#define POINTER_CALLS	16
#define STUB_CALLS	4
#define TAIL_CALLS	1

/* Keep the function whole, under its own name and with the standard calling convention. */
#define __target	__attribute__((noipa))

struct tally {
	long calls;
	long arguments;
	long results;
};

static long bias = 1000;
module_param(bias, long, 0444);

static __always_inline long count(struct tally *tally, long argument, long result)
{
	tally->calls++;
	tally->arguments += argument;
	tally->results += result;
	return result;
}

static __target long with_toc(long x, struct tally *tally)
{
	return count(tally, x, x + bias);
}

static __target long without_toc(long x, struct tally *tally)
{
	return count(tally, x, 3 * x);
}

static __target long tail_to_with_toc(long x, struct tally *tally)
{
	return with_toc(x, tally);
}

static __target long tail_to_without_toc(long x, struct tally *tally)
{
	return without_toc(x, tally);
}

static __target void call_by_pointer(long (*fn)(long, struct tally *), struct tally *tally)
{
	for (long i = 0; i < POINTER_CALLS; i++)
		fn(100 + i, tally);
}

static void call_module(struct tally *with, struct tally *without)
{
	for (long i = 0; i < DIRECT_CALLS; i++) {
		with_toc(i, with);
		without_toc(i, without);
	}
	call_by_pointer(with_toc, with);
	call_by_pointer(without_toc, without);
	for (long i = 0; i < TAIL_CALLS; i++) {
		tail_to_with_toc(200 + i, with);
		tail_to_without_toc(200 + i, without);
	}
}

/*
 * simple_strtoull() has a TOC prologue, which memparse() skips; its watched argument is the
 * base. _bcd2bin() has none, and overwrites its argument in its second instruction.
 */
static void call_kernel(struct tally *with, struct tally *without)
{
	typeof(simple_strtoull) *parse = simple_strtoull;

	OPTIMIZER_HIDE_VAR(parse);
	for (long i = 0; i < DIRECT_CALLS; i++)
		count(with, 0, memparse("7", NULL));
	for (long i = 0; i < POINTER_CALLS; i++)
		count(with, 16, parse("ff", NULL, 16));
	for (long i = 0; i < STUB_CALLS; i++)
		count(without, 0x40 + i, _bcd2bin(0x40 + i));
}

static int report(char *buf, int len, const char *name, const struct tally *tally)
{
	return len + sysfs_emit_at(buf, len, "%s %ld %ld %ld\n", name, tally->calls,
				   tally->arguments, tally->results);
}

static int run(char *buf, const struct kernel_param *kp)
{
	struct tally with = {}, without = {}, kernel_with = {}, kernel_without = {};
	int len = 0;

	call_module(&with, &without);
	call_kernel(&kernel_with, &kernel_without);

	len = report(buf, len, "with_toc", &with);
	len = report(buf, len, "without_toc", &without);
	len = report(buf, len, "simple_strtoull", &kernel_with);
	return report(buf, len, "_bcd2bin", &kernel_without);
}

static const struct kernel_param_ops run_ops = { .get = run };
module_param_cb(run, &run_ops, NULL, 0400);

MODULE_DESCRIPTION("Known numbers of calls, for kprobes to count");
MODULE_LICENSE("GPL");
