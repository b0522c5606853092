// SPDX-License-Identifier: GPL-2.0
/*
 * driver s390x|ppc64le: for each line of bytes in hex, print the length that perf
 * gives their first instruction, and 1 if it always branches or else 0.
 */

#include <stdio.h>
#include <stdlib.h>

#include "dump-insn.h"
#include "env.h"
#include "insn-outline.h"

/* The x86 decoder must not be asked. */
const char *dump_insn(struct perf_insn *x, u64 ip, u8 *inbuf, int inlen, int *lenp)
{
	abort();
}

int arch_is_uncond_branch(const unsigned char *buf, size_t len, int x86_64)
{
	abort();
}

int main(int argc, char **argv)
{
	struct perf_env env = { .arch = argv[1] };
	struct perf_insn x = { .isa = insn_outline__isa(&env) };
	char line[256];

	while (fgets(line, sizeof(line), stdin)) {
		u8 bytes[MAXINSN] = {};
		char *next = line;
		int length = 0;

		for (int i = 0; i < MAXINSN; i++)
			bytes[i] = strtoul(next, &next, 16);
		perf_insn__dump(&x, 0, bytes, sizeof(bytes), &length);

		/* One byte short, it is no instruction. */
		if (insn_outline__length(x.isa, bytes, length - 1))
			length = 0;
		printf("%d %d\n", length, perf_insn__always_branches(&x, bytes, sizeof(bytes)));
	}
	return 0;
}
