// SPDX-License-Identifier: GPL-2.0
/* Makes a lab guest's kernel warn or oops, to test that the lab notices. */

#include <linux/bug.h>
#include <linux/module.h>

static bool oops;
module_param(oops, bool, 0);

static int *nowhere;

static int __init lab_fault_init(void)
{
	if (oops)
		WRITE_ONCE(*READ_ONCE(nowhere), 1);
	else
		WARN_ON(1);
	return 0;
}
module_init(lab_fault_init);

MODULE_DESCRIPTION("Deliberate faults for the lab's own tests");
MODULE_LICENSE("GPL");
