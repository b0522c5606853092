// SPDX-License-Identifier: GPL-2.0
#include "generate.h"

/* Few of AVX-512's opcodes are understood, so half of these are from among them. */
static void make_avx512(u8 *at)
{
	*at++ = 0x62;
	*at++ = below(16) << 4 | PICK(1, 1, 2, 3);
	*at++ = (below(256) & PICK(0x7f, 0x7d, 0xff)) | PICK(0x04, 0x05, 0x7c);
	*at++ = (below(256) & PICK(0x20, 0x27, 0x47, 0xa7, 0xff)) | PICK(0, 8, 8);
	*at++ = below(2) ? below(256) : PICK(0x6f, 0x7f, 0x74, 0xda, 0x26, 0x3e, 0x3f, 0x7a);
	*at = below(256) | PICK(0, 0xc0);
}

static void make_instruction(u8 *at)
{
	unsigned int form = below(10);

	for (int i = 0; i < 32; i++)
		at[i] = below(3) ? below(256) : PICK(0, 0, 0xff, 1);
	for (int i = 0; i < 12 && !below(6); i++)
		*at++ = PICK(0x66, 0x66, 0x67, 0x64, 0x65, 0x2e, 0x3e, 0xf0, 0xf2, 0xf3);
	if (form >= 3 && form < 6 && below(3))
		*at++ = PICK(0x66, 0x66, 0xf2, 0xf3);
	if (form < 6 && below(2))
		*at++ = 0x40 + below(16);

	if (form >= 3 && form < 6) {
		*at++ = 0x0f;
		if (!below(6))
			*at++ = PICK(0x38, 0x3a);
	} else if (form >= 8) {
		make_avx512(at);
		return;
	} else if (form >= 6) {
		*at++ = form == 6 ? 0xc5 : 0xc4;
		if (form == 7)
			*at++ = below(8) << 5 | PICK(1, 2, 2, 3);
		/* Many instructions want no register in vvvv. */
		*at++ = below(256) | PICK(0, 0x78);
	}
	/* The BMI instructions are crowded into a few opcodes. */
	*at++ = form == 7 && !below(4) ? 0xf0 + below(8) : below(256);
	*at = below(256) | PICK(0, 0xc0);
}

unsigned int generate(u8 **ip, u64 regs[NR_REGS])
{
	*ip += below(128);
	make_instruction(*ip);
	regs[X86_LA_FS_BASE] = 32;
	regs[X86_LA_GS_BASE] = 64;
	return 1;
}
