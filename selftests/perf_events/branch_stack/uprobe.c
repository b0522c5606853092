// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <link.h>
#include <sys/wait.h>
#include <unistd.h>

#include "branches.h"
#include "uprobe.h"

static int to_file_offset(struct dl_phdr_info *info, size_t size, void *data)
{
	unsigned long *addr = data;

	for (int i = 0; i < info->dlpi_phnum; i++) {
		const Elf64_Phdr *phdr = &info->dlpi_phdr[i];
		unsigned long into = *addr - info->dlpi_addr - phdr->p_vaddr;

		if (phdr->p_type == PT_LOAD && into < phdr->p_filesz) {
			*addr = phdr->p_offset + into;
			return 1;
		}
	}
	return 0;
}

int uprobe_open(const void *where, __u64 config)
{
	unsigned long offset = (unsigned long)where;
	struct perf_event_attr attr = {
		.config = config,
		.uprobe_path = (unsigned long)"/proc/self/exe",
	};
	long type = sysctl_get("/sys/bus/event_source/devices/uprobe/type");

	if (type < 0)
		return type;
	dl_iterate_phdr(to_file_offset, &offset);
	attr.type = type;
	attr.probe_offset = offset;
	return event_open(&attr, 0, -1, -1);
}

int uprobes_settle(int cpu)
{
	pid_t child = fork();

	if (!child)
		_exit(pin(cpu));
	return child < 0 || waitpid(child, NULL, 0) < 0 ? -errno : 0;
}
