// SPDX-License-Identifier: GPL-2.0
/* Prints where libbpf would attach to a function: alone, in a list, and by pattern. */
#include <err.h>
#include <stdio.h>
#include <bpf/libbpf_internal.h>

int main(int argc, const char **argv)
{
	unsigned long *listed, *matched;
	size_t nr_matched;
	long single;

	if (argc != 3)
		errx(2, "usage: resolve FILE FUNCTION");

	single = elf_find_func_offset_from_file(argv[1], argv[2], true);
	if (single < 0 || elf_resolve_syms_offsets(argv[1], 1, &argv[2], &listed, STT_FUNC) ||
	    elf_resolve_pattern_offsets(argv[1], argv[2], &matched, &nr_matched))
		errx(1, "cannot find %s in %s", argv[2], argv[1]);

	printf("%ld %lu %lu\n", single, *listed, *matched);
	return 0;
}
