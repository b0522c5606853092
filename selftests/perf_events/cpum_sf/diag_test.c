// SPDX-License-Identifier: GPL-2.0
/*
 * Diagnostic mode delivers raw blocks, and no sample that could carry a chain
 */
#include <stddef.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "requests.h"
#include "sf_event.h"
#include "workload.h"

#define PAGE		4096
#define DATA_PAGES	16
#define AUX_PAGES	128
#define WANTED_BLOCKS	4

struct block {
	__u8 entries[PAGE - 64];
	__u32 flags;
	__u16 basic_size;
	__u16 diag_size;
	__u8 rest[56];
};

#define BLOCK_FULL	0x80000000

struct entry {
	__u16 format;
	__u8 bits[6];
	__u64 address;
	__u64 guest_parameter;
	__u32 magic;
	__u32 pid;
	__u16 diag_format;
};

#define BASIC_FORMAT		0x0001
#define FIRST_DIAG_FORMAT	0x8001

static int check_block(struct __test_metadata *_metadata, const struct block *block)
{
	size_t size = block->basic_size + block->diag_size;
	int in_loop = 0;

	ASSERT_NE(0U, block->flags & BLOCK_FULL);
	ASSERT_EQ(offsetof(struct entry, diag_format), block->basic_size);
	ASSERT_NE(0, block->diag_size);

	for (size_t at = 0; at + size <= sizeof(block->entries); at += size) {
		struct entry entry;

		/* Diagnostic entries may be of an odd size. */
		memcpy(&entry, &block->entries[at], sizeof(entry));
		ASSERT_EQ(BASIC_FORMAT, entry.format);
		ASSERT_LE(FIRST_DIAG_FORMAT, entry.diag_format);
		if (worker_at(entry.address) == 0) {
			ASSERT_EQ(getpid(), (pid_t)entry.pid);
			in_loop++;
		}
	}
	return in_loop;
}

TEST(every_request)
{
	if (sf_obstacle(true))
		SKIP(return, "%s", sf_obstacle(true));
	try_every_request(_metadata, sf_attr(PERF_TYPE_RAW, SF_DIAG), DIAGNOSTIC);
}

TEST(blocks_and_no_samples)
{
	struct perf_event_attr attr = sf_attr(PERF_TYPE_RAW, SF_DIAG);
	struct perf_event_mmap_page *page;
	struct perf_event_header *record;
	struct block *blocks;
	int fd, in_loop = 0;

	if (sf_obstacle(true))
		SKIP(return, "%s", sf_obstacle(true));
	attr.exclude_callchain_user = 1;
	fd = event_open(&attr, 0, -1, -1);
	ASSERT_LE(0, fd);

	page = mmap(NULL, (1 + DATA_PAGES) * PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	ASSERT_NE(MAP_FAILED, page);
	page->aux_offset = (1 + DATA_PAGES) * PAGE;
	page->aux_size = AUX_PAGES * PAGE;
	blocks = mmap(NULL, page->aux_size, PROT_READ | PROT_WRITE, MAP_SHARED, fd,
		      page->aux_offset);
	ASSERT_NE(MAP_FAILED, blocks);

	ASSERT_EQ(0, ioctl(fd, PERF_EVENT_IOC_ENABLE, 0));
	while (__atomic_load_n(&page->aux_head, __ATOMIC_ACQUIRE) < WANTED_BLOCKS * PAGE)
		work(0);
	ASSERT_EQ(0, ioctl(fd, PERF_EVENT_IOC_DISABLE, 0));

	for (__u64 i = 0; i < page->aux_head / PAGE; i++)
		in_loop += check_block(_metadata, &blocks[i]);
	EXPECT_LT(0, in_loop);

	/* Nothing was consumed, so the records start at the start and do not wrap. */
	ASSERT_NE(0U, page->data_head);
	for (__u64 at = 0; at < page->data_head; at += record->size) {
		record = (void *)page + page->data_offset + at;
		ASSERT_NE(PERF_RECORD_SAMPLE, (int)record->type);
	}
}

TEST_HARNESS_MAIN
