/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The call that a user return address follows.
 */
#ifndef _S390_KERNEL_CALL_SITE_H
#define _S390_KERNEL_CALL_SITE_H

#include <linux/types.h>

#define CALL_SITE_SIZE	6

/**
 * struct call_site - a call that links through %r14
 * @from:	its address, or 0 if the bytes can be read in more than one way
 * @to:		its target, or 0 if that is not in the instruction
 */
struct call_site {
	unsigned long from;
	unsigned long to;
};

/**
 * call_site_decode() - see whether an address can be a return address
 * @call:	the result
 * @code:	the CALL_SITE_SIZE bytes before @ret
 * @ret:	the address
 *
 * Code cannot be decoded backwards for sure, so this takes only the forms that
 * compilers use. Each can pass for the operands of what precedes another.
 *
 * Return: true if at least one form fits.
 */
static inline bool call_site_decode(struct call_site *call, const u8 *code, unsigned long ret)
{
	bool brasl = code[0] == 0xc0 && code[1] == 0xe5;
	bool bras = code[2] == 0xa7 && code[3] == 0xe5;
	bool bas = code[2] == 0x4d && code[3] >> 4 == 14;
	bool basr = code[4] == 0x0d && code[5] >> 4 == 14 && (code[5] & 15);
	/* V8 loads %r14 itself, and then "stg %r14,112(%r15); br %rN". */
	bool br = code[0] == 0xf0 && code[1] == 0x70 && code[3] == 0x24 && code[4] == 0x07 &&
		  code[5] >> 4 == 15;
	u32 offset = (u32)code[2] << 24 | code[3] << 16 | code[4] << 8 | code[5];

	*call = (struct call_site){};
	if (brasl + bras + bas + basr + br != 1)
		return brasl || bras || bas || basr || br;

	call->from = ret - (brasl ? 6 : bras || bas ? 4 : 2);
	if (brasl || bras)
		call->to = call->from + 2L * (brasl ? (s32)offset : (s16)offset);
	return true;
}

#endif /* _S390_KERNEL_CALL_SITE_H */
