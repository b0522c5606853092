// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "events.h"

#define MAX_EVENTS 4096

struct event given_event;

static struct event *events;
static size_t nr_events;

static const struct {
	const char *option, *header;
	u64 bit;
} filters[] = {
	{ "any", "ANY", PERF_SAMPLE_BRANCH_ANY },
	{ "any_call", "ANY_CALL", PERF_SAMPLE_BRANCH_ANY_CALL },
	{ "any_ret", "ANY_RETURN", PERF_SAMPLE_BRANCH_ANY_RETURN },
	{ "ind_call", "IND_CALL", PERF_SAMPLE_BRANCH_IND_CALL },
	{ "ind_jmp", "IND_JUMP", PERF_SAMPLE_BRANCH_IND_JUMP },
	{ "cond", "COND", PERF_SAMPLE_BRANCH_COND },
	{ "call", "CALL", PERF_SAMPLE_BRANCH_CALL },
	{ "stack", "CALL_STACK", PERF_SAMPLE_BRANCH_CALL_STACK },
};

/* Is @word in the list at @list, whose words are parted by @separator? */
static bool listed(const char *list, char separator, const char *word)
{
	for (size_t len; list; list = list[len] == separator ? list + len + 1 : NULL) {
		len = strcspn(list, "|,");
		if (len == strlen(word) && !strncasecmp(list, word, len))
			return true;
	}
	return false;
}

static const char *value(const char *line, const char *key)
{
	const char *found = strstr(line, key);

	return found ? found + strlen(key) : NULL;
}

static bool names_clock(const char *name)
{
	return !strncmp(name, "cpu-clock", 9) || !strncmp(name, "task-clock", 10);
}

/* @line is the header's "NAME, , id = { ... }, type = ..., sample_type = A|B, ..." */
void events_add(const char *line)
{
	const char *types = value(line, ", sample_type = ");
	const char *filter = value(line, ", branch_sample_type = ");
	const char *end = strstr(line, ", ");
	bool no_user_chain = value(line, ", exclude_callchain_user = 1");
	const char *type = value(line, ", type = ");
	const char *config1 = value(line, " config1 } = ");
	struct event event = {};

	if (!end || !types || !strncmp(line, "dummy", 5))
		return;
	if (nr_events == MAX_EVENTS)
		die("the header lists more than %d events", MAX_EVENTS);
	event.name = format("%.*s", (int)(end - line), line);
	event.unwound_by_perf = no_user_chain && listed(types, '|', "STACK_USER");
	event.kernel_chain_only = no_user_chain && !event.unwound_by_perf;
	for (size_t i = 0; i < ARRAY_SIZE(filters); i++) {
		if (listed(filter, '|', filters[i].header))
			event.branch_filter |= filters[i].bit;
	}
	event.branch_filter = given_event.branch_filter ?: event.branch_filter;
	event.kernel_chain_only |= given_event.kernel_chain_only;
	/* In call-stack mode, perf only makes up a chain from the branches. */
	event.has_chain = listed(types, '|', "CALLCHAIN") && !event_is_call_stack(&event);
	event.has_branches = listed(types, '|', "BRANCH_STACK");
	event.is_clock = type && strtoul(type, NULL, 10) == PERF_TYPE_SOFTWARE;
	event.has_history = event.is_clock && config1 &&
			    strtoull(config1, NULL, 0) & CONFIG1_HISTORY;
	event.no_kernel_samples = value(line, ", exclude_kernel = 1");
	event.has_kernel_frames = !value(line, ", exclude_callchain_kernel = 1");
	/* The BHRB follows the event's privilege levels, whatever the filter says. */
	event.no_kernel_branches = event.no_kernel_samples && !listed(filter, '|', "KERNEL");
	events = grow(events, nr_events, sizeof(event));
	events[nr_events++] = event;
}

/* For a sample that names no event, this gives what all of them have in common. */
const struct event *events_find(const char *name)
{
	static struct event common;

	if (!nr_events) {
		common = given_event;
		common.branch_filter = given_event.branch_filter ?: PERF_SAMPLE_BRANCH_ANY;
		common.has_chain = !event_is_call_stack(&common);
		common.has_branches = true;
		common.is_clock = names_clock(name);
		return &common;
	}
	common = events[0];
	for (size_t i = 0; i < nr_events; i++) {
		if (!strcmp(events[i].name, name))
			return &events[i];
		if (events[i].branch_filter != common.branch_filter)
			common.branch_filter = 0;
		common.has_chain |= events[i].has_chain;
		common.has_branches |= events[i].has_branches;
		common.is_clock &= events[i].is_clock;
		common.has_history &= events[i].has_history;
		common.no_kernel_samples &= events[i].no_kernel_samples;
		common.has_kernel_frames &= events[i].has_kernel_frames;
		common.no_kernel_branches &= events[i].no_kernel_branches;
		common.kernel_chain_only &= events[i].kernel_chain_only;
		common.unwound_by_perf &= events[i].unwound_by_perf;
	}
	return &common;
}

bool events_need_chains(void)
{
	for (size_t i = 0; i < nr_events; i++) {
		if (events[i].has_chain)
			return true;
	}
	return !nr_events;
}

u64 events_parse_filter(const char *list)
{
	static const char harmless[] = "u,k,hv,save_type,priv,hw_index,no_flags,no_cycles";
	u64 bits = 0;

	for (const char *p = list; *p; p += *p == ',') {
		char word[16] = "";
		size_t len = strcspn(p, ",");
		bool known;

		memcpy(word, p, len < sizeof(word) ? len : 0);
		known = listed(harmless, ',', word);
		for (size_t i = 0; i < ARRAY_SIZE(filters); i++) {
			if (!strcasecmp(word, filters[i].option)) {
				bits |= filters[i].bit;
				known = true;
			}
		}
		if (!known)
			die("--branch-filter: unknown filter '%.*s'", (int)len, p);
		p += len;
	}
	return bits ?: PERF_SAMPLE_BRANCH_ANY;
}
