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

/* Two registers that hold the same value */
struct twins {
	int one, other;
};

/* Of the arrays, only 11, 14 and 15 are filled in. */
struct truth {
	struct places table[16];	/* what the table says */
	struct places gpr[16];		/* the same, amended by what the code shows */
	struct twins twins;
	bool outermost;			/* the table says that there is no caller */
};

/* What the instructions just before have done, which tables record late or never. */
struct recent {
	struct place copy[16];
	unsigned int reloaded;
	bool popped;
	struct place cfa;
	/* These are of the last instruction alone. */
	long cfa_reg_raised;
	struct twins twins;
};

/* What has to be known of a whole function. */
struct function {
	const uint8_t *code;
	uint64_t start, end;
	uint64_t templates;		/* from here on, only targets of exrl: never a PC */
	int first_stored;		/* its prologue stores this register up to %r15 */
	long stored_at;			/* this far above the caller's stack pointer */
	bool keeps_r11;			/* stored, as by varargs code, but not changed */
	uint8_t *reach;			/* see flow.h, if it copies %r11 to an FPR; to be freed */
};

void truth_survey(struct function *function);
bool truth_at(Dwarf_CFI *cfi, const struct function *function, uint64_t pc,
	      struct recent *recent, struct truth *truth);
void truth_pass(struct recent *recent, const struct truth *truth, const uint8_t *insn);

bool truth_is_amended(const struct truth *truth);

#endif
