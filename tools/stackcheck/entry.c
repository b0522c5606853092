// SPDX-License-Identifier: GPL-2.0
/* stackcheck entry: where a function is entered, and where a uprobe sees every call. */
#include <stdio.h>
#include <string.h>

#include "files.h"
#include "options.h"

/* A symbol table may spell a versioned name "name@VERSION". */
static bool is_named(const struct symbol *symbol, const char *name)
{
	size_t len = strlen(name);

	return !strncmp(symbol->name, name, len) &&
	       (!symbol->name[len] || symbol->name[len] == '@');
}

static void print_entry(const struct image *image, const struct symbol *symbol, bool json)
{
	const struct code *code = image_code(image, symbol->start);
	u64 local = symbol->start + symbol->local_entry;
	u64 offset = local - code->start + code->offset;

	if (json) {
		printf("{\"global_entry\": \"%#llx\", \"local_entry\": \"%#llx\", ",
		       symbol->start, local);
		printf("\"uprobe_offset\": \"%#llx\", \"ifunc\": %s}\n", offset,
		       symbol->ifunc ? "true" : "false");
		return;
	}
	printf("global entry   %#llx\n", symbol->start);
	printf("local entry    %#llx (%s+0x%x)\n", local, symbol->name, symbol->local_entry);
	printf("uprobe offset  %#llx\n", offset);
	if (symbol->ifunc)
		puts("This is an IFUNC's resolver: calls go to the function that it chooses.");
}

enum status command_entry(int argc, char **argv)
{
	static const struct option options[] = {
		{ "help", no_argument, NULL, 'h' },
		{ "json", no_argument, NULL, OPT_JSON },
		{}
	};
	static struct image image;
	const struct symbol *last = NULL;
	const char *file, *name;
	bool json = false;
	int option;

	while ((option = getopt_long(argc, argv, "h", options, NULL)) != -1) {
		if (option == 'h')
			show_help();
		if (option != OPT_JSON)
			bad_usage();
		json = true;
	}
	if (argc - optind != 2)
		die("entry takes a binary and the name of a function");
	file = argv[optind];
	name = argv[optind + 1];
	image.error = files_open(&image, file, "");
	if (image.error)
		die("%s: %s", file, image.error);

	/* Static functions and versions can share a name: each is printed once. */
	image_index(&image);
	for (size_t i = 0; i < image.nr_symbols; i++) {
		const struct symbol *symbol = &image.symbols[i];

		if (!is_named(symbol, name) || (last && last->start == symbol->start))
			continue;
		if (last && !json)
			putchar('\n');
		print_entry(&image, symbol, json);
		last = symbol;
	}
	if (!last)
		die("%s defines no function '%s'", file, name);
	return STATUS_HOLDS;
}
