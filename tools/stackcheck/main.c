// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "files.h"
#include "options.h"
#include "output.h"

static enum status command_vdso(int argc, char **argv)
{
	size_t size;
	void *bytes;
	FILE *out;

	if (argc == 2 && !strcmp(argv[1], "--help"))
		show_help();
	if (argc != 2)
		die("vdso takes the name of the file to write");
	output_spare_recording(argv[1]);
	bytes = own_vdso(&size);
	out = fopen(argv[1], "w");
	if (!out || fwrite(bytes, size, 1, out) != 1 || fclose(out))
		die("%s: %m", argv[1]);
	free(bytes);
	return STATUS_HOLDS;
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		enum status (*run)(int argc, char **argv);
	} commands[] = {
		{ "check", command_check },
		{ "run", command_run },
		{ "entry", command_entry },
		{ "vdso", command_vdso },
	};

	if (argc < 2)
		die("no command given: try 'stackcheck --help'");
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h"))
		show_help();
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (strcmp(argv[1], commands[i].name))
			continue;
		/* getopt() starts its messages with this. */
		argv[1] = "stackcheck";
		return commands[i].run(argc - 1, argv + 1);
	}
	die("unknown command '%s': try 'stackcheck --help'", argv[1]);
}
