/* SPDX-License-Identifier: GPL-2.0 */
/* Parses the text of "perf script", a line at a time and in bounded memory. */
#ifndef STACKCHECK_SCRIPT_H
#define STACKCHECK_SCRIPT_H

#include "util.h"

#define MAX_LINE	(1024 * 1024)
#define MAX_FRAMES	8192
#define MAX_BRANCHES	1024
#define MAX_EVENT_NAME	256

enum branch_type {
	TYPE_NONE, TYPE_COND, TYPE_UNCOND, TYPE_IND, TYPE_CALL, TYPE_IND_CALL, TYPE_RET,
	TYPE_COND_CALL, TYPE_COND_RET, TYPE_OTHER,
};

extern const char * const branch_type_names[];

struct branch {
	u64 from, to;
	enum branch_type type;
};

struct chain_entry {
	u64 ip;			/* some versions of perf give the offset in @dso instead */
	const char *dso;	/* or "" */
};

enum cpu_mode { MODE_UNKNOWN, MODE_USER, MODE_KERNEL };

struct sample {
	u64 line;
	int pid;
	enum cpu_mode mode;
	char event[MAX_EVENT_NAME];
	u64 ip;			/* 0 if not given, as with a chain */
	bool has_chain;
	size_t nr_frames, nr_branches;
	struct chain_entry frames[MAX_FRAMES];
	struct branch branches[MAX_BRANCHES];	/* newest first */
};

struct record {
	enum {
		RECORD_MAP, RECORD_FORK, RECORD_EXEC, RECORD_EXIT, RECORD_LOST, RECORD_BUILD_ID,
		RECORD_HEADER,
	} kind;
	int pid, parent;
	u64 start, len, offset;
	bool executable;
	const char *text;	/* a path, or a header line after its "# " */
	const char *id;		/* a build ID, or "" */
};

struct script {
	void (*on_sample)(const struct sample *sample);
	void (*on_record)(const struct record *record);
	u64 line;

	bool open;		/* the sample may get more lines */
	bool in_command_line;
	struct sample sample;
	size_t names_used, buffered;
	char names[MAX_LINE];
	char buffer[MAX_LINE + 1];
};

/* Each returns NULL, or what is wrong with line script->line. */
const char *script_feed(struct script *script, const char *bytes, size_t len);
const char *script_end(struct script *script);

#endif
