// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "recording.h"

/* The start of a sample: what follows a chain that is too long is of no interest. */
struct record {
	struct perf_event_header header;
	__u64 ip;
	__u32 pid, tid;
	__u64 depth;
	__u64 chain[2];
};

int recording_start(struct recording *recording, const struct perf_event_attr *attr,
		    pid_t pid, int cpu, size_t pages)
{
	*recording = (struct recording) { .attr = *attr };
	recording->fd = syscall(__NR_perf_event_open, attr, pid, cpu, -1, 0);
	if (recording->fd < 0)
		return -1;
	recording->page = mmap(NULL, (1 + pages) * getpagesize(), PROT_READ | PROT_WRITE,
			       MAP_SHARED, recording->fd, 0);
	if (recording->page == MAP_FAILED)
		return -1;
	return ioctl(recording->fd, PERF_EVENT_IOC_ENABLE, 0);
}

static void copy_from_ring(const struct perf_event_mmap_page *page, void *to, size_t size)
{
	const char *ring = (const char *)page + page->data_offset;

	/* Records are made of 8-byte words, which do not straddle the ring's end. */
	for (size_t at = 0; at < size; at += sizeof(__u64))
		memcpy(to + at, ring + (page->data_tail + at) % page->data_size, sizeof(__u64));
}

static bool next_record(struct perf_event_mmap_page *page, struct record *record)
{
	if (page->data_tail == __atomic_load_n(&page->data_head, __ATOMIC_ACQUIRE))
		return false;

	memset(record, 0, sizeof(*record));
	copy_from_ring(page, record, sizeof(record->header));
	copy_from_ring(page, record, record->header.size < sizeof(*record) ?
				     record->header.size : sizeof(*record));
	__atomic_store_n(&page->data_tail, page->data_tail + record->header.size,
			 __ATOMIC_RELEASE);
	return true;
}

bool recording_next(struct recording *recording, struct sf_sample *sample)
{
	size_t size = offsetof(struct record, depth);
	struct record record;

	do {
		if (!next_record(recording->page, &record))
			return false;
		recording->lost_records += record.header.type == PERF_RECORD_LOST;
	} while (record.header.type != PERF_RECORD_SAMPLE);

	if (recording->attr.sample_type & PERF_SAMPLE_CALLCHAIN)
		size += (1 + record.depth) * sizeof(__u64);
	*sample = (struct sf_sample) {
		.mode = record.header.misc & PERF_RECORD_MISC_CPUMODE_MASK,
		.size_is_right = record.header.size == size,
		.ip = record.ip,
		.pid = record.pid,
		.tid = record.tid,
		.depth = record.depth,
		.chain = { record.chain[0], record.chain[1] },
	};
	return true;
}
