// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "choice.h"
#include "damage.h"
#include "watch.h"

static void judge_refusal(int err, const struct perf_event_attr *attr, pid_t pid, int cpu,
			  const struct moment *opened, const struct moment *group_opened)
{
	count(OPENS, 1);
	/* A group cannot be joined once its CPU has been offline. */
	if ((err == EOPNOTSUPP && attr->branch_sample_type && spell_since(BRANCHES_OFF, opened)) ||
	    (err == ENODEV && cpu > 0 && spell_since(CPU_OFFLINE, group_opened)))
		excuse(REFUSED, 1);
	else
		fail("cannot open event %u:%#lx with filter %#lx for task %d on CPU %d: %s",
		     attr->type, (long)attr->config, (long)attr->branch_sample_type, pid, cpu,
		     strerror(err));
}

bool watch_open(struct watch *watch, const struct perf_event_attr *attr, pid_t pid, int cpu,
		const struct watch *leader)
{
	bool grouped = leader && leader->sampler.page;
	struct moment *opened = &watch->evidence.opened;
	int err;

	*watch = (struct watch){ .evidence.opened = moment_now() };
	if (pid >= 0 && !attr->inherit)
		watch->evidence.tid = pid ?: gettid();
	for (int i = 0; damage == DAMAGE_REFUSED && attr->branch_sample_type && i < 100; i++)
		judge_refusal(EOPNOTSUPP, attr, pid, cpu, opened, opened);

	err = sampler_open(&watch->sampler, attr, pid, cpu, grouped ? leader->sampler.fd : -1);
	if (err) {
		judge_refusal(-err, attr, pid, cpu, opened,
			      grouped ? &leader->evidence.opened : opened);
		return false;
	}
	count(OPENS, 1);
	count(OPERATIONS, 1);
	return true;
}

void watch_ioctl(struct watch *watch, unsigned long request, unsigned long argument)
{
	if (!watch->sampler.page)
		return;
	if (ioctl(watch->sampler.fd, request, argument))
		fail("ioctl %#lx: %m", request);
	count(OPERATIONS, 1);
}

static const void *in_ring(const struct perf_event_mmap_page *page, __u64 position)
{
	return (const void *)page + page->data_offset + position % page->data_size;
}

/* Check the headers up to the next sample's, since sampler_next() trusts and skips them. */
static bool has_sample(struct watch *watch)
{
	const struct perf_event_mmap_page *page = watch->sampler.page;
	__u64 head = __atomic_load_n(&page->data_head, __ATOMIC_ACQUIRE);
	const struct perf_event_header *header;

	while (watch->seen != head) {
		header = in_ring(page, watch->seen);
		if (!header->size || header->size % 8 || header->size > head - watch->seen)
			fail("a false record: type %u, of %u bytes", header->type, header->size);
		watch->seen += header->size;

		switch (header->type) {
		case PERF_RECORD_SAMPLE:
			return true;
		case PERF_RECORD_THROTTLE:
			count(THROTTLES, 1);
			break;
		case PERF_RECORD_LOST:
			/* The record ends with their number. */
			excuse(LOST, *(const __u64 *)in_ring(page, watch->seen - sizeof(__u64)));
			break;
		case PERF_RECORD_UNTHROTTLE:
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
		for (int times = damage_sample(evidence); times; times--)
			judge(evidence);
		if (watch->also)
			watch->also(evidence);
	}
	if (damage == DAMAGE_LOST)
		watch_ioctl(watch, PERF_EVENT_IOC_PAUSE_OUTPUT, !one_in(8));
}

/* The event is left running, so that closing it may land in a sample. */
void watch_close(struct watch *watch)
{
	watch_drain(watch);
	count(OPERATIONS, !!watch->sampler.page);
	sampler_close(&watch->sampler);
}
