/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Look at the current task's memory from any context, where an ordinary access
 * would have to take a page fault.
 */
#ifndef _LINUX_USER_PEEK_H
#define _LINUX_USER_PEEK_H

#include <linux/types.h>

enum user_text_kind {
	USER_TEXT_UNKNOWN,	/* the mappings are being changed */
	USER_TEXT_NONE,		/* not mapped, or not executable */
	USER_TEXT_MUTABLE,	/* generated code, or a file that may change unnoticed */
	USER_TEXT_PATCHED,	/* a file that is brand new, or that this process has changed */
	USER_TEXT_FILE,		/* a file, as every process sees it */
};

/**
 * struct user_text - the mapping that holds an address
 * @start:	its first address
 * @size:	its length, or 0 if @kind is USER_TEXT_UNKNOWN or USER_TEXT_NONE
 * @key:	this plus an address names a byte of this version of the code. It
 *		is the same in every process only if @kind is USER_TEXT_FILE, and
 *		user space cannot predict it.
 * @kind:	what is mapped
 * @generation:	differs between two calls if the mapping may have been replaced
 *		in between, even by one just like it
 * @has_key:	@key is valid, which it is not if plain stores can change the code
 */
struct user_text {
	unsigned long start;
	unsigned long size;
	u64 key;
	enum user_text_kind kind;
	unsigned int generation;
	bool has_key;
};

enum user_area_kind {
	USER_AREA_UNREADABLE,	/* not mapped, being changed, or not plain memory */
	USER_AREA_SHARED,	/* it can change by way of another mapping, or of its file */
	USER_AREA_PRIVATE,	/* it changes only through this address space */
	USER_AREA_CONSTANT,	/* it is private and not writable */
};

/**
 * struct user_area - who can change the memory at an address
 * @start:	the first address of the mapping
 * @size:	its length, or 0 if there is none
 * @kind:	the answer
 */
struct user_area {
	unsigned long start;
	unsigned long size;
	enum user_area_kind kind;
};

void user_area_find(struct user_area *area, unsigned long addr);
void user_text_find(struct user_text *text, unsigned long addr);
bool user_peek(void *to, unsigned long addr, size_t size, bool may_fault);
unsigned long user_peek_absent(unsigned long addr, size_t size);
void user_fetch(unsigned long addr);

struct file;
struct mm_struct;

#ifdef CONFIG_USER_PEEK
void user_peek_fork_begin(struct mm_struct *mm);
void user_peek_fork_end(struct mm_struct *mm);
void user_text_note_mmap(struct file *file, unsigned long flags);
#else
static inline void user_peek_fork_begin(struct mm_struct *mm) { }
static inline void user_peek_fork_end(struct mm_struct *mm) { }
static inline void user_text_note_mmap(struct file *file, unsigned long flags) { }
#endif

#if defined(CONFIG_USER_PEEK) && !defined(CONFIG_PER_VMA_LOCK)
void user_peek_irq_enter(void);
#else
static inline void user_peek_irq_enter(void) { }
#endif

#endif /* _LINUX_USER_PEEK_H */
