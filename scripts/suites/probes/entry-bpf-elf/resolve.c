// SPDX-License-Identifier: GPL-2.0
/* Prints where libbpf would attach to a function: alone, in a list, and by pattern. */
#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <bpf/libbpf_internal.h>

static void print(long offset)
{
	if (offset == -ENOENT)
		puts("none");
	else
		printf("%ld\n", offset);
}

int main(int argc, const char **argv)
{
	unsigned long *offsets;
	size_t nr_offsets;
	long error;

	if (argc != 3)
		errx(2, "usage: resolve FILE FUNCTION");

	print(elf_find_func_offset_from_file(argv[1], argv[2], true));
	error = elf_resolve_syms_offsets(argv[1], 1, &argv[2], &offsets, STT_FUNC);
	print(error ? error : (long)*offsets);
	error = elf_resolve_pattern_offsets(argv[1], argv[2], &offsets, &nr_offsets);
	print(error ? error : (long)*offsets);
	return 0;
}
