// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <fnmatch.h>
#include <stdio.h>

#include "kernel.h"
#include "machine.h"
#include "member.h"

unsigned long kernel_text;

static struct range {
	unsigned long start, end;
} signal_path[32];
static unsigned int nr_ranges;

static bool is_signal_function(const char *name)
{
	return !fnmatch(SIGNAL_ENTRY, name, 0) || !fnmatch("*sys_*sigreturn", name, 0);
}

void kernel_find(void)
{
	FILE *file = fopen("/proc/kallsyms", "r");
	unsigned long address, start = 0;
	char type, name[512];

	if (!file)
		err(2, "/proc/kallsyms");
	while (fscanf(file, "%lx %c %511s%*[^\n]", &address, &type, name) == 3) {
		if (type == 'T' && !kernel_text)
			kernel_text = address;
		/* The symbols are in order, and a function may have several names. */
		if (start && address > start && nr_ranges < ARRAY_SIZE(signal_path)) {
			signal_path[nr_ranges++] = (struct range){ start, address };
			start = 0;
		}
		if ((type == 'T' || type == 't') && is_signal_function(name))
			start = address;
	}
	fclose(file);
	if (!kernel_text || !nr_ranges)
		errx(2, "/proc/kallsyms does not show where the kernel and its signal code are");
}

bool in_kernel(__u64 address)
{
	return address - kernel_text < KERNEL_SIZE;
}

bool in_signal_path(__u64 address)
{
	for (unsigned int i = 0; i < nr_ranges; i++) {
		if (address >= signal_path[i].start && address < signal_path[i].end)
			return true;
	}
	return false;
}

__u64 some_signal_path(void)
{
	return signal_path->start;
}
