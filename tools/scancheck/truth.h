/* SPDX-License-Identifier: GPL-2.0 */
/* Where .eh_frame says a function's caller's registers are. */
#ifndef SCANCHECK_TRUTH_H
#define SCANCHECK_TRUTH_H

#include <elfutils/libdw.h>
#include <stdbool.h>
#include <stdint.h>

struct place {
	enum { NOWHERE, IN_GPR, IN_MEMORY, IN_FPR } kind;
	int reg;
	long offset;
};

#define PLACES	3

/* A value is often in several places at once, and any of them is a right answer. */
struct places {
	struct place at[PLACES];
};

struct truth {
	struct places gpr[16];		/* only 11, 14 and 15 are filled in */
	bool outermost;			/* there is no caller */
	bool corrected;			/* the table does not describe this epilogue */
};

/* What the instructions just before have done, which tables record late or never. */
struct recent {
	struct place copy[16];
	unsigned int reloaded;
	bool popped;
	struct place cfa;
};

/* What has to be known of a whole function. */
struct function {
	uint64_t start, end;
	uint64_t templates;		/* from here on, only targets of exrl: never a PC */
	int first_stored;		/* its prologue stores this register up to %r15 */
	long stored_at;			/* this far above the caller's stack pointer */
	bool keeps_r11;			/* stored, as by varargs code, but not changed */
};

void truth_survey(struct function *function, const uint8_t *code);
unsigned int truth_length(const uint8_t *insn);
bool truth_at(Dwarf_CFI *cfi, const struct function *function, uint64_t pc,
	      struct recent *recent, struct truth *truth);
void truth_pass(struct recent *recent, const uint8_t *insn);
bool truth_allows(const struct places *places, struct place place);

#endif
