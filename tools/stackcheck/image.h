/* SPDX-License-Identifier: GPL-2.0 */
/* An ELF file as the checker sees it. All addresses here are the file's own. */
#ifndef STACKCHECK_IMAGE_H
#define STACKCHECK_IMAGE_H

#include <elfutils/libdw.h>
#include <gelf.h>

#include "arch.h"

#define BUILD_ID_CHARS 128

struct symbol {
	u64 start, size;
	const char *name;
	unsigned int local_entry;	/* bytes from the start */
	bool ifunc, exported;
};

struct exits;
struct fit;

/* Symbols and unwind table entries that overlap make one function. */
struct function {
	u64 start, end;
	struct exits *exits;		/* flow.c's */
};

struct import {
	u64 slot;
	const char *name;
};

struct image {
	char *path;			/* as the recording names it */
	char *wanted_id;		/* the recording's build ID, or "" */
	char *error;			/* why it cannot be used */
	bool is_other_file;		/* one was refused for its architecture or build ID */
	bool tried;

	const struct arch *arch;
	Elf *elf, *debug;
	char id[BUILD_ID_CHARS + 1];
	u64 entry, end;			/* end is that of the last segment in memory */
	u64 toc;			/* 0 unless the file has exactly one */
	u64 lazy_stubs;			/* an address in the code that starts lazy binding */
	u64 plt_start, plt_end;		/* a PLT that is code */
	bool is_loader;
	struct code *code;
	size_t nr_code;

	/* symbols.c reads these on first use. */
	bool indexed;
	struct symbol *symbols;
	struct function *functions;
	struct import *imports;
	u64 *entries;
	size_t nr_symbols, nr_functions, nr_imports, nr_entries;

	/* cfi.c reads these on first use. */
	bool cfi_read;
	Dwarf_CFI *eh_frame, *debug_frame;

	bool exports_read;		/* exports.c's */
	struct fit *fit;		/* fit.c's */
};

/* image.c */
extern const struct arch *recorded_arch;	/* if known, files for another are refused */

const struct arch *arch_named(const char *name);
char *arch_lacks_decoder(const struct arch *arch);
char *image_read(struct image *image, const char *file);
char *image_read_memory(struct image *image, void *bytes, size_t size);
Elf *elf_from_file(const char *file, char **error);
void elf_build_id(Elf *elf, char *id);
Elf_Scn *elf_section(Elf *elf, const char *name, GElf_Shdr *header);
const struct code *image_code(const struct image *image, u64 addr);
bool image_decode(const struct image *image, u64 addr, struct insn *insn);
bool image_stub(const struct image *image, u64 addr, u64 *start);
bool image_sigframe(const struct image *image, u64 addr, struct sigframe *frame);

/* symbols.c */
void image_index(struct image *image);
const struct symbol *image_symbol(struct image *image, u64 addr);
struct function *image_function(struct image *image, u64 addr);
bool image_is_entry(struct image *image, u64 addr);
const char *image_import(struct image *image, u64 slot);

#endif
