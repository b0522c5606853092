// SPDX-License-Identifier: GPL-2.0
/*
 * What a leg may read of its task's memory
 *
 * A path is certain if it depends only on the registers and on memory that
 * nothing else can change. Any other load gives an unknown value, so the leg
 * ends before a branch depends on it, and the CPU makes the load for real.
 *
 * A return address or a saved register is believed even in a process that has
 * threads. One that changes another's must first synchronise with it, and that
 * takes a branch on an unknown value.
 *
 * Code has to be read even if it is writable, so it is compared afterwards.
 */

#include <linux/mm.h>
#include <linux/mmu_notifier.h>
#include <linux/percpu.h>
#include <linux/perf_sw_branch_leg.h>
#include <linux/sched.h>
#include <linux/string.h>
#include <linux/uaccess.h>

#include "memory.h"

#define LOOK_UP_WORK	2
#define FAULT_WORK	8

static DEFINE_PER_CPU(struct leg_memory, leg_memory);

/* A device may be writing to pinned pages, or may share the page tables. */
static bool is_alone(struct mm_struct *mm)
{
	return atomic_read(&mm->mm_users) == 1 && !mm_flags_test(MMF_HAS_PINNED, mm) &&
	       !mm_has_notifiers(mm);
}

static const struct user_area *find_area(struct look_ahead *la, struct leg_memory *memory,
					 unsigned long addr)
{
	struct user_area *area = memory->areas;

	for (; area < memory->areas + min(memory->nr_areas, LEG_AREAS); area++) {
		if (addr - area->start < area->size)
			return area;
	}
	la->work += LOOK_UP_WORK;
	area = &memory->areas[memory->nr_areas++ % LEG_AREAS];
	user_area_find(area, addr);
	return area;
}

static bool is_stable(const struct leg_memory *memory, enum user_area_kind kind,
		      enum look_ahead_access access)
{
	if (kind == USER_AREA_PRIVATE)
		return memory->alone || access == LOOK_AHEAD_SAVED;
	return kind == USER_AREA_CONSTANT;
}

/* Unlike a copy, get_user() cannot be made to read the kernel speculatively. */
static bool read_directly(u64 *to, const u64 __user *from, unsigned int size)
{
	for (; size; size -= sizeof(*to)) {
		if (get_user(*to++, from++))
			return false;
	}
	return true;
}

/* Both ways respect the task's protection keys. */
static bool read_memory(struct look_ahead *la, struct leg_memory *memory, void *to,
			unsigned long addr, unsigned int size)
{
	/* A page with a memory error must not be tried again and again. */
	if (memory->absent)
		return false;
	if (memory->direct) {
		memory->absent = !read_directly(to, (const u64 __user *)addr, size);
	} else {
		la->work += LOOK_UP_WORK;
		memory->absent = !user_peek(to, addr, size, false);
	}
	if (memory->absent) {
		la->work += FAULT_WORK;
		/* The task will fault too, and could not be found in a loop. */
		la->patience = 0;
	}
	return !memory->absent;
}

static bool read_unstable_code(struct look_ahead *la, struct leg_memory *memory, void *to,
			       unsigned long addr)
{
	struct leg_block *block = memory->blocks, *end = block + memory->nr_blocks;

	while (block < end && block->addr != addr)
		block++;
	if (block == end) {
		if (memory->nr_blocks == LEG_BLOCKS ||
		    !read_memory(la, memory, block->code, addr, LOOK_AHEAD_BLOCK))
			return false;
		block->addr = addr;
		memory->nr_blocks++;
	}
	memcpy(to, block->code, LOOK_AHEAD_BLOCK);
	return true;
}

static bool read_code(struct look_ahead *la, struct leg_memory *memory, void *to,
		      unsigned long addr)
{
	enum user_area_kind kind = find_area(la, memory, addr)->kind;

	if (kind == USER_AREA_CONSTANT)
		return read_memory(la, memory, to, addr, LOOK_AHEAD_BLOCK);
	return kind != USER_AREA_UNREADABLE && read_unstable_code(la, memory, to, addr);
}

static bool read_task(struct look_ahead *la, void *to, u64 addr, unsigned int size,
		      enum look_ahead_access access)
{
	struct leg_memory *memory = this_cpu_ptr(&leg_memory);

	if (access == LOOK_AHEAD_CODE)
		return read_code(la, memory, to, addr);
	if (addr - memory->area->start >= memory->area->size)
		memory->area = find_area(la, memory, addr);
	return is_stable(memory, memory->area->kind, access) &&
	       read_memory(la, memory, to, addr, sizeof(u64));
}

/* Let a new leg read. Page faults must be disabled while it does. */
void leg_memory_open(struct look_ahead *la)
{
	static const struct user_area nothing;
	struct leg_memory *memory = this_cpu_ptr(&leg_memory);

	memory->alone = is_alone(current->mm);
	/* If the last other thread has just gone, see what it wrote. */
	smp_rmb();
	/* Another thread could map a device just after the look-up. */
	memory->direct = memory->alone && !arch_leg_is_watched();
	memory->absent = false;
	memory->nr_areas = 0;
	memory->area = &nothing;
	memory->nr_blocks = 0;
	la->read = read_task;
}

bool leg_memory_was_absent(void)
{
	return __this_cpu_read(leg_memory.absent);
}

/* Was the leg right to believe what it read? */
bool leg_memory_has_held(void)
{
	struct leg_memory *memory = this_cpu_ptr(&leg_memory);
	u8 code[LOOK_AHEAD_BLOCK];

	for (unsigned int i = 0; i < memory->nr_blocks; i++) {
		if (!user_peek(code, memory->blocks[i].addr, sizeof(code), false) ||
		    memcmp(code, memory->blocks[i].code, sizeof(code)))
			return false;
	}
	/* Another process's process_vm_writev() pins pages. */
	return !memory->alone || is_alone(current->mm);
}
