// SPDX-License-Identifier: GPL-2.0
/*
 * A QEMU plugin that counts how often each instruction in a range of addresses runs
 *
 * -plugin count-plugin.so,from=ADDRESS,to=ADDRESS,out=FILE, for a guest with one
 * CPU and one thread at a time in that range. Each line of FILE has an address, a
 * count, and whether a block starts there: the instruction was the target of a
 * taken branch, or comes after its source. An address has a line for each time
 * that QEMU translated it.
 */
#include <err.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "qemu-api.h"

struct instruction {
	uint64_t address, end;
	uint64_t count;
	bool is_source, is_target;
	struct instruction *next;
};

static uint64_t from, to;
static FILE *out;
static struct instruction *all, nowhere, *previous = &nowhere;

static void executed(unsigned int cpu, void *data)
{
	struct instruction *insn = data;

	/* It was interrupted, or faulted, and starts again. */
	if (insn->address == previous->address)
		return;
	if (insn->address != previous->end) {
		previous->is_source = true;
		insn->is_target = true;
	}
	insn->count++;
	previous = insn;
}

static void translated(uint64_t id, struct qemu_plugin_tb *block)
{
	for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
		struct qemu_plugin_insn *guest = qemu_plugin_tb_get_insn(block, i);
		uint64_t address = qemu_plugin_insn_vaddr(guest);
		struct instruction *insn;

		if (address < from || address >= to)
			continue;
		insn = calloc(1, sizeof(*insn));
		if (!insn)
			err(1, "count-plugin");
		insn->address = address;
		insn->end = address + qemu_plugin_insn_size(guest);
		insn->next = all;
		all = insn;
		qemu_plugin_register_vcpu_insn_exec_cb(guest, executed, QEMU_PLUGIN_CB_NO_REGS,
						       insn);
	}
}

static void report(uint64_t id, void *unused)
{
	for (struct instruction *insn = all; insn; insn = insn->next) {
		if (insn->count)
			fprintf(out, "%" PRIu64 " %" PRIu64 " %d\n", insn->address, insn->count,
				insn->is_target);
		if (insn->is_source)
			fprintf(out, "%" PRIu64 " 0 1\n", insn->end);
	}
	if (fclose(out))
		err(1, "count-plugin cannot write its counts");
}

static const char *argument(char **argv, int argc, const char *prefix)
{
	for (int i = 0; i < argc; i++)
		if (!strncmp(argv[i], prefix, strlen(prefix)))
			return argv[i] + strlen(prefix);
	errx(1, "count-plugin needs %s", prefix);
}

int qemu_plugin_version = QEMU_PLUGIN_VERSION;

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv)
{
	const char *path = argument(argv, argc, "out=");

	from = strtoull(argument(argv, argc, "from="), NULL, 0);
	to = strtoull(argument(argv, argc, "to="), NULL, 0);
	out = fopen(path, "w");
	if (!out)
		err(1, "%s", path);
	qemu_plugin_register_vcpu_tb_trans_cb(id, translated);
	qemu_plugin_register_atexit_cb(id, report, NULL);
	return 0;
}
