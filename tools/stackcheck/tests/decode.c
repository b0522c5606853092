// SPDX-License-Identifier: GPL-2.0
/* test-decode ARCH FILE: what the decoder makes of the start of each 16 bytes of FILE */
#include <stdio.h>

#include "../image.h"

int main(int argc, char **argv)
{
	static const char * const kinds[] = {
		[INSN_PLAIN] = "plain", [INSN_FILLER] = "plain", [INSN_STOP] = "plain",
		[INSN_JUMP] = "jump", [INSN_RETURN] = "jump", [INSN_CALL] = "call",
		[INSN_SYSCALL] = "syscall", [INSN_OPAQUE] = "opaque", [INSN_UNKNOWN] = "unknown",
	};
	FILE *file = argc == 3 ? fopen(argv[2], "r") : NULL;
	u8 bytes[16];
	struct code code = { .size = sizeof(bytes), .bytes = bytes };
	const struct arch *arch = file ? arch_named(argv[1]) : NULL;
	struct insn insn;

	if (!arch || !arch->decode)
		die("usage: test-decode ARCH FILE");
	for (; fread(bytes, sizeof(bytes), 1, file); code.start += sizeof(bytes)) {
		if (!arch->decode(&code, code.start, &insn))
			die("nothing decoded at %#llx", code.start);
		printf("%s %u %d %d %llx\n", kinds[insn.kind], insn.len, insn.always, insn.indirect,
		       insn.target);
	}
	return fclose(file);
}
