// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sampler.h"

/* Within perf_event_mlock_kb's default, and a power of two in pages up to 64 KB */
#define RING_SIZE	(256 * 1024)
#define MAX_RECORD	65536

int event_open(struct perf_event_attr *attr, pid_t pid, int cpu, int group_fd)
{
	int fd;

	attr->size = sizeof(*attr);
	fd = syscall(__NR_perf_event_open, attr, pid, cpu, group_fd, PERF_FLAG_FD_CLOEXEC);
	return fd < 0 ? -errno : fd;
}

int sampler_open(struct sampler *s, const struct perf_event_attr *attr, pid_t pid, int cpu,
		 int group_fd)
{
	void *map;
	int err;

	*s = (struct sampler){ .attr = *attr };
	if (attr->sample_type & ~(__u64)SAMPLER_TYPES)
		return -EINVAL;
	s->fd = event_open(&s->attr, pid, cpu, group_fd);
	if (s->fd < 0)
		return s->fd;

	map = mmap(NULL, getpagesize() + RING_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, s->fd, 0);
	if (map == MAP_FAILED) {
		err = -errno;
		close(s->fd);
		return err;
	}
	s->page = map;
	s->record = malloc(MAX_RECORD);
	if (!s->record) {
		sampler_close(s);
		return -ENOMEM;
	}
	return 0;
}

void sampler_close(struct sampler *s)
{
	if (!s->page)
		return;
	munmap(s->page, getpagesize() + RING_SIZE);
	close(s->fd);
	free(s->record);
	s->page = NULL;
}

struct perf_event_header *sampler_next_record(struct sampler *s)
{
	__u64 head = __atomic_load_n(&s->page->data_head, __ATOMIC_ACQUIRE);
	char *ring = (char *)s->page + s->page->data_offset;
	size_t start = s->page->data_tail % RING_SIZE, size, first;

	if (head == s->page->data_tail)
		return NULL;

	/* Records are aligned to their header, so only a body can wrap. */
	size = ((struct perf_event_header *)(ring + start))->size;
	first = size < RING_SIZE - start ? size : RING_SIZE - start;
	memcpy(s->record, ring + start, first);
	memcpy((char *)s->record + first, ring, size - first);
	__atomic_store_n(&s->page->data_tail, s->page->data_tail + size, __ATOMIC_RELEASE);
	return (struct perf_event_header *)s->record;
}

void sampler_parse(const struct sampler *s, struct sample *sample)
{
	const struct perf_event_header *header = (void *)s->record;
	__u64 type = s->attr.sample_type;
	const __u64 *word = s->record + 1;

	*sample = (struct sample){ .misc = header->misc };
	if (type & PERF_SAMPLE_IP)
		sample->ip = *word++;
	if (type & PERF_SAMPLE_TID) {
		memcpy(&sample->pid, word, sizeof(__u32));
		memcpy(&sample->tid, (const __u32 *)word++ + 1, sizeof(__u32));
	}
	if (type & PERF_SAMPLE_TIME)
		sample->time = *word++;
	if (type & PERF_SAMPLE_ADDR)
		sample->addr = *word++;
	if (type & PERF_SAMPLE_CALLCHAIN) {
		sample->nr_ips = *word++;
		sample->ips = word;
		word += sample->nr_ips;
	}
	if (type & PERF_SAMPLE_BRANCH_STACK) {
		sample->nr_branches = *word++;
		if (s->attr.branch_sample_type & PERF_SAMPLE_BRANCH_HW_INDEX)
			sample->hw_idx = *word++;
		sample->branches = (const struct perf_branch_entry *)word;
		word += sample->nr_branches * sizeof(*sample->branches) / sizeof(*word);
	}
	if ((type & PERF_SAMPLE_REGS_USER) && *word++ != PERF_SAMPLE_REGS_ABI_NONE) {
		sample->regs = word;
		word += __builtin_popcountll(s->attr.sample_regs_user);
	}
	/* The size of the room, and if there is any, the room and how much of it is filled */
	if ((type & PERF_SAMPLE_STACK_USER) && *word++) {
		sample->stack = word;
		word += word[-1] / sizeof(*word);
		sample->stack_size = *word++;
	}

	if ((word - s->record) * sizeof(*word) != header->size) {
		printf("# a sample of %u bytes has fields for %zu\n", header->size,
		       (word - s->record) * sizeof(*word));
		abort();
	}
}

bool sampler_next(struct sampler *s, struct sample *sample)
{
	struct perf_event_header *header;

	do {
		header = sampler_next_record(s);
		if (!header)
			return false;
	} while (header->type != PERF_RECORD_SAMPLE);

	sampler_parse(s, sample);
	return true;
}

FILE *sysctl_open(const char *name, const char *mode)
{
	char path[128];

	snprintf(path, sizeof(path), "%s%s", name[0] == '/' ? "" : "/proc/sys/kernel/", name);
	return fopen(path, mode);
}

long sysctl_get(const char *name)
{
	FILE *file = sysctl_open(name, "r");
	long value;

	if (!file)
		return -errno;
	if (fscanf(file, "%ld", &value) != 1)
		value = -EINVAL;
	fclose(file);
	return value;
}

int sysctl_set(const char *name, long value)
{
	FILE *file = sysctl_open(name, "w");

	if (!file)
		return -errno;
	fprintf(file, "%ld\n", value);
	return fclose(file) ? -errno : 0;
}
