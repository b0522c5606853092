// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "damage.h"
#include "watch.h"

bool watch_open(struct watch *watch, const struct perf_event_attr *attr, pid_t pid, int cpu,
		const struct watch *leader)
{
	bool grouped = leader && leader->sampler.page;
	struct moment *opened = &watch->evidence.opened;
	int err;

	*watch = (struct watch){ .evidence.opened = moment_now() };
	if (pid >= 0 && !attr->inherit)
		watch->evidence.tid = pid ?: gettid();
	err = sampler_open(&watch->sampler, attr, pid, cpu, grouped ? leader->sampler.fd : -1);
	if (!err) {
		count(OPERATIONS, 1);
		return true;
	}

	if (err == -EOPNOTSUPP && attr->branch_sample_type && spell_since(BRANCHES_OFF, opened))
		return false;
	/* A group cannot be joined once its CPU has been offline. */
	if (err == -ENODEV && cpu > 0 &&
	    spell_since(CPU_OFFLINE, grouped ? &leader->evidence.opened : opened))
		return false;
	fail("cannot open event %u:%#lx with filter %#lx for task %d on CPU %d: %s", attr->type,
	     (long)attr->config, (long)attr->branch_sample_type, pid, cpu, strerror(-err));
}

void watch_ioctl(struct watch *watch, unsigned long request, unsigned long argument)
{
	if (!watch->sampler.page)
		return;
	if (ioctl(watch->sampler.fd, request, argument))
		fail("ioctl %#lx: %m", request);
	count(OPERATIONS, 1);
}

/* Check the headers up to the next sample's, since sampler_next() trusts and skips them. */
static bool has_sample(struct watch *watch)
{
	const struct perf_event_mmap_page *page = watch->sampler.page;
	__u64 head = __atomic_load_n(&page->data_head, __ATOMIC_ACQUIRE);
	const struct perf_event_header *header;

	while (watch->seen != head) {
		header = (const void *)page + page->data_offset + watch->seen % page->data_size;
		if (!header->size || header->size % 8 || header->size > head - watch->seen)
			fail("a false record: type %u, of %u bytes", header->type, header->size);
		watch->seen += header->size;

		switch (header->type) {
		case PERF_RECORD_SAMPLE:
			return true;
		case PERF_RECORD_THROTTLE:
			count(THROTTLES, 1);
			break;
		case PERF_RECORD_UNTHROTTLE:
		case PERF_RECORD_LOST:
			break;
		default:
			fail("a false record: type %u was not asked for", header->type);
		}
	}
	return false;
}

void watch_drain(struct watch *watch)
{
	struct evidence *evidence = &watch->evidence;
	__u64 end;

	if (!watch->sampler.page || damage == DAMAGE_UNREAD)
		return;
	/* Judging is sampled too, so the ring may never be empty. */
	end = __atomic_load_n(&watch->sampler.page->data_head, __ATOMIC_ACQUIRE);
	while (watch->seen < end && has_sample(watch)) {
		MUST(sampler_next(&watch->sampler, &evidence->sample));
		evidence->attr = watch->sampler.attr;
		damage_sample(&evidence->sample, &evidence->attr);
		judge(evidence);
		if (watch->also)
			watch->also(evidence);
	}
}

/* The event is left running, so that closing it may land in a sample. */
void watch_close(struct watch *watch)
{
	watch_drain(watch);
	count(OPERATIONS, !!watch->sampler.page);
	sampler_close(&watch->sampler);
}
