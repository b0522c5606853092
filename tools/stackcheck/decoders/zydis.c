// SPDX-License-Identifier: GPL-2.0
/* x86-64 instructions, as Zydis reads them. Capstone 4 lacks the AVX-512 that glibc uses. */
#include <Zydis/Zydis.h>

#include "decoders.h"

static const ZydisDecoder *decoder(void)
{
	static ZydisDecoder zydis;
	static bool ready;

	if (!ready &&
	    ZYAN_FAILED(ZydisDecoderInit(&zydis, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64)))
		die("Zydis cannot decode x86-64");
	ready = true;
	return &zydis;
}

static enum insn_kind kind_of(const ZydisDecodedInstruction *decoded)
{
	switch (decoded->mnemonic) {
	case ZYDIS_MNEMONIC_UD0: case ZYDIS_MNEMONIC_UD1: case ZYDIS_MNEMONIC_UD2:
	case ZYDIS_MNEMONIC_INT1: case ZYDIS_MNEMONIC_INT3: case ZYDIS_MNEMONIC_HLT:
		return INSN_STOP;
	case ZYDIS_MNEMONIC_SYSCALL: case ZYDIS_MNEMONIC_SYSENTER: case ZYDIS_MNEMONIC_INT:
		return INSN_SYSCALL;
	case ZYDIS_MNEMONIC_XBEGIN: case ZYDIS_MNEMONIC_XEND: case ZYDIS_MNEMONIC_XABORT:
	case ZYDIS_MNEMONIC_IRET: case ZYDIS_MNEMONIC_IRETD: case ZYDIS_MNEMONIC_IRETQ:
	case ZYDIS_MNEMONIC_UIRET: case ZYDIS_MNEMONIC_SYSRET: case ZYDIS_MNEMONIC_SYSEXIT:
		return INSN_OPAQUE;
	default:
		break;
	}
	if (decoded->meta.branch_type == ZYDIS_BRANCH_TYPE_FAR)
		return INSN_OPAQUE;
	switch (decoded->meta.category) {
	case ZYDIS_CATEGORY_COND_BR: case ZYDIS_CATEGORY_UNCOND_BR:
		return INSN_JUMP;
	case ZYDIS_CATEGORY_CALL:
		return INSN_CALL;
	case ZYDIS_CATEGORY_RET:
		return INSN_RETURN;
	default:
		return INSN_PLAIN;
	}
}

/* AMD then cuts a branch's operand to 16 bits, and Intel does not. */
static bool has_short_operands(const ZydisDecodedInstruction *decoded)
{
	return decoded->attributes & ZYDIS_ATTRIB_HAS_OPERANDSIZE && !decoded->raw.rex.W;
}

bool decode_x86_64(const struct code *code, u64 addr, struct insn *insn)
{
	static const struct insn unknown = { .kind = INSN_UNKNOWN, .len = 1 };
	const u8 *bytes = code_at(code, addr, 1);
	ZydisDecodedInstruction decoded;

	if (!bytes)
		return false;
	*insn = unknown;
	if (ZYAN_FAILED(ZydisDecoderDecodeInstruction(decoder(), NULL, bytes,
						      code->start + code->size - addr, &decoded)))
		return true;
	insn->kind = kind_of(&decoded);
	insn->len = decoded.length;
	if (!insn_is_branch(insn))
		return true;
	if (has_short_operands(&decoded)) {
		*insn = unknown;
		return true;
	}
	insn->conditional = decoded.meta.category == ZYDIS_CATEGORY_COND_BR;
	insn->always = !insn->conditional;
	insn->indirect = !decoded.raw.imm[0].is_relative;
	if (!insn->indirect)
		insn->target = addr + insn->len + decoded.raw.imm[0].value.s;
	insn->odd_link = insn->kind == INSN_CALL && insn->target == addr + insn->len;
	return true;
}
