// SPDX-License-Identifier: GPL-2.0
/*
 * Two things that QEMU and the lab's kernel lack: code that is built for size, and a PMU that
 * has sampled another function than the one that it interrupts. Reading a parameter gives each.
 */
#include <linux/jiffies.h>
#include <linux/module.h>
#include <linux/panic.h>
#include <asm/reg.h>

#define __target	__attribute__((noipa))

#define use_saved_registers()	\
	asm volatile("" ::: "r22", "r23", "r24", "r25", "r26", "r27", "r28", "r29", "r30")

static __target void chain_leaf(void)
{
}

static __target void chain_inner(void)
{
	chain_leaf();
	use_saved_registers();
}

static __target void chain_outer(void)
{
	chain_inner();
	use_saved_registers();
}

static int chain_spin(char *buf, const struct kernel_param *kp)
{
	unsigned long end = jiffies + HZ;

	while (time_before(jiffies, end))
		chain_outer();
	return 0;
}

/* QEMU never changes SIAR, and the kernel clears it only when it stops the PMU. */
static int skid(char *buf, const struct kernel_param *kp)
{
	mtspr(SPRN_SIAR, (unsigned long)panic);
	return 0;
}

static const struct kernel_param_ops spin_ops = { .get = chain_spin };
static const struct kernel_param_ops skid_ops = { .get = skid };

module_param_cb(spin, &spin_ops, NULL, 0400);
module_param_cb(skid, &skid_ops, NULL, 0400);

MODULE_DESCRIPTION("Hard cases for kernel call chains");
MODULE_LICENSE("GPL");
