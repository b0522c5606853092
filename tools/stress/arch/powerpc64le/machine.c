// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <string.h>

#include "judge.h"
#include "machine.h"

#define DEVICE_TREE	"/sys/firmware/devicetree/base/"

enum { OP_BC = 16, OP_B = 18, OP_XL = 19 };
enum { XL_BCLR = 16, XL_BCCTR = 528, XL_BCTAR = 560 };

#define ABSOLUTE	2
#define BO_ALWAYS	(0x14 << 21)

unsigned int instruction_size(__u64 address)
{
	return 4;
}

bool can_single_step(pid_t pid)
{
	return true;
}

/* QEMU gives this model under KVM too, but only then adds the node "hypervisor". */
static bool is_emulated(void)
{
	FILE *file = fopen(DEVICE_TREE "model", "r");
	char model[64];
	bool qemu;

	if (!file)
		return false;
	qemu = fgets(model, sizeof(model), file) && strstr(model, "(emulated by qemu)");
	fclose(file);
	return qemu && access(DEVICE_TREE "hypervisor", F_OK);
}

bool misses_branch_to_absent_page(void)
{
	static int emulated = -1;

	if (emulated < 0)
		emulated = is_emulated();
	return emulated;
}

static bool is_indirect_branch(__u32 insn)
{
	unsigned int xl = insn >> 1 & 0x3ff;

	return insn >> 26 == OP_XL && (xl == XL_BCLR || xl == XL_BCCTR || xl == XL_BCTAR);
}

static __u64 direct_target(__u32 insn, __u64 address)
{
	long offset = insn >> 26 == OP_B ? (__s32)(insn << 6) >> 6 : (__s16)insn;

	return (insn & ABSOLUTE ? 0 : address) + (offset & ~3L);
}

bool may_leave_page_for(__u64 start, __u64 target)
{
	for (__u64 at = start; in_our_code(at); at += 4) {
		__u32 insn = *(const __u32 *)at;

		if (insn >> 26 != OP_B && insn >> 26 != OP_BC && !is_indirect_branch(insn))
			continue;
		if (!same_page(at, target) &&
		    (is_indirect_branch(insn) || direct_target(insn, at) == target))
			return true;
		if (insn >> 26 == OP_B || (insn & BO_ALWAYS) == BO_ALWAYS)
			break;
	}
	return false;
}
