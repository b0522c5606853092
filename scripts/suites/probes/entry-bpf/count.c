// SPDX-License-Identifier: GPL-2.0
/* Attaches count.bpf.o to a function, runs a command, and prints the number of hits. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <bpf/libbpf.h>
#include "multi.h"

#define ANY_PROCESS -1

static struct bpf_link *attach(struct bpf_object *obj, const char *how, bool retprobe,
			       const char *file, char *name)
{
	struct bpf_program *single = bpf_object__find_program_by_name(obj, "single");
	const char *function = strsep(&name, "+");
	size_t offset = name ? strtoul(name, NULL, 0) : 0;

	LIBBPF_OPTS(bpf_uprobe_opts, one, .retprobe = retprobe, .func_name = function);
#if HAVE_MULTI_UPROBES
	struct bpf_program *multi = bpf_object__find_program_by_name(obj, "multi");

	LIBBPF_OPTS(bpf_uprobe_multi_opts, list, .retprobe = retprobe, .syms = &function, .cnt = 1);
	LIBBPF_OPTS(bpf_uprobe_multi_opts, glob, .retprobe = retprobe);

	if (!strcmp(how, "multi"))
		return bpf_program__attach_uprobe_multi(multi, ANY_PROCESS, file, NULL, &list);
	if (!strcmp(how, "pattern"))
		return bpf_program__attach_uprobe_multi(multi, ANY_PROCESS, file, function, &glob);
#endif
	if (!strcmp(how, "single"))
		return bpf_program__attach_uprobe_opts(single, ANY_PROCESS, file, offset, &one);
	errx(2, "expected single, multi or pattern, found %s", how);
}

int main(int argc, char **argv)
{
	struct bpf_object *obj;
	unsigned long hits;
	int key = 0;

	if (argc != 6)
		errx(2, "usage: count single|multi|pattern entry|return FILE NAME[+OFFSET] CMD");

	obj = bpf_object__open("count.bpf.o");
	if (!obj || bpf_object__load(obj))
		err(1, "count.bpf.o");
	if (!attach(obj, argv[1], !strcmp(argv[2], "return"), argv[3], argv[4]))
		err(1, "attaching to %s", argv[4]);
	if (system(argv[5]))
		errx(1, "%s failed", argv[5]);
	if (bpf_map__lookup_elem(bpf_object__find_map_by_name(obj, "hits"), &key, sizeof(key),
				 &hits, sizeof(hits), 0))
		err(1, "reading the count");
	printf("%lu\n", hits);
	return 0;
}
