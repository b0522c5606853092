// SPDX-License-Identifier: GPL-2.0
/* arm64 instructions, as Capstone reads them. Mnemonics, unlike its constants, suit any version. */
#include <capstone/capstone.h>
#include <fnmatch.h>

#include "decoders.h"

#define CACHE_SIZE 65536

static const struct form {
	const char *mnemonic;
	struct insn insn;
} forms[] = {
	{ "b",		{ .kind = INSN_JUMP, .always = true } },
	{ "b.al",	{ .kind = INSN_JUMP, .always = true, .conditional = true } },
	{ "b.nv",	{ .kind = INSN_JUMP, .always = true, .conditional = true } },
	{ "b.*",	{ .kind = INSN_JUMP, .conditional = true } },
	{ "cbz",	{ .kind = INSN_JUMP, .conditional = true } },
	{ "cbnz",	{ .kind = INSN_JUMP, .conditional = true } },
	{ "tbz",	{ .kind = INSN_JUMP, .conditional = true } },
	{ "tbnz",	{ .kind = INSN_JUMP, .conditional = true } },
	{ "br",		{ .kind = INSN_JUMP, .always = true, .indirect = true } },
	{ "bl",		{ .kind = INSN_CALL, .always = true } },
	{ "blr",	{ .kind = INSN_CALL, .always = true, .indirect = true } },
	{ "ret",	{ .kind = INSN_RETURN, .always = true, .indirect = true } },
	{ "svc",	{ .kind = INSN_SYSCALL } },
	{ "brk",	{ .kind = INSN_STOP } },
	{ "hlt",	{ .kind = INSN_STOP } },
	{ "eret",	{ .kind = INSN_OPAQUE } },
	{ "drps",	{ .kind = INSN_OPAQUE } },
	/* Only a Capstone later than 4 gives these, and nothing here has been tried with one. */
	{ "bc.*",	{ .kind = INSN_UNKNOWN } },
	{ "bra*",	{ .kind = INSN_UNKNOWN } },
	{ "blra*",	{ .kind = INSN_UNKNOWN } },
	{ "reta*",	{ .kind = INSN_UNKNOWN } },
	{ "udf",	{ .kind = INSN_UNKNOWN } },
};

static csh capstone;

/* NULL if Capstone does not know the instruction */
static const cs_insn *disassemble(const u8 *bytes, uint64_t addr)
{
	static struct cs_insn *decoded;
	size_t size = 4;

	if (!decoded && !cs_open(CS_ARCH_ARM64, CS_MODE_LITTLE_ENDIAN, &capstone) &&
	    !cs_option(capstone, CS_OPT_DETAIL, CS_OPT_ON))
		decoded = cs_malloc(capstone);
	if (!decoded)
		die("this machine's Capstone cannot decode arm64");
	return cs_disasm_iter(capstone, &bytes, &size, &addr, decoded) ? decoded : NULL;
}

static struct insn form_of(const char *mnemonic)
{
	for (size_t i = 0; i < ARRAY_SIZE(forms); i++) {
		if (!fnmatch(forms[i].mnemonic, mnemonic, 0))
			return forms[i].insn;
	}
	return (struct insn){ .kind = INSN_PLAIN };
}

static struct insn classify(const u8 *bytes, u64 addr)
{
	const cs_insn *decoded = disassemble(bytes, addr);
	struct insn insn = { .kind = INSN_UNKNOWN };

	if (decoded)
		insn = form_of(decoded->mnemonic);
	insn.len = 4;
	if (insn_is_branch(&insn) && !insn.indirect) {
		const cs_arm64 *detail = &decoded->detail->arm64;

		insn.target = detail->operands[detail->op_count - 1].imm;
		insn.odd_link = insn.kind == INSN_CALL && insn.target == addr + insn.len;
	}
	return insn;
}

bool decode_arm64(const struct code *code, u64 addr, struct insn *insn)
{
	/* Capstone prints each instruction, which is slow. */
	static struct cached_insn {
		u64 addr;
		u32 word;
		struct insn insn;
	} cache[CACHE_SIZE];
	struct cached_insn *slot = &cache[addr / 4 % CACHE_SIZE];
	const u8 *bytes = code_at(code, addr, 4);
	u32 word;

	if (!bytes || addr % 4)
		return false;
	word = load(bytes, 4, false);
	if (!slot->insn.len || slot->addr != addr || slot->word != word)
		*slot = (struct cached_insn){ addr, word, classify(bytes, addr) };
	*insn = slot->insn;
	return true;
}
