// SPDX-License-Identifier: GPL-2.0
#include <search.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "output.h"
#include "report.h"

struct report_options report_options = { .top = 5 };

struct count {
	const char *group, *name;
	u64 value, whole;
	bool is_share;
};

struct finding {
	const char *class, *why;
	char *function, *where, *example;
	size_t example_size;
	u64 count, rank;
	bool withdrawn;
};

struct criterion {
	char *text;
	enum status status;
};

static struct count *counts;
static struct finding **findings;
static struct criterion *criteria;
static size_t nr_counts, nr_findings, nr_criteria;
static void *finding_index;

static const char * const verdicts[] = {
	[STATUS_HOLDS] = "holds",
	[STATUS_FAILS] = "does not hold",
	[STATUS_CANNOT_JUDGE] = "cannot be judged",
};

/* The counts of a group must be given together. Names are JSON keys. */
void report_count(const char *group, const char *name, u64 value)
{
	counts = grow(counts, nr_counts, sizeof(*counts));
	counts[nr_counts++] = (struct count){ .group = group, .name = name, .value = value };
}

void report_share(const char *group, const char *name, u64 value, u64 whole)
{
	report_count(group, name, value);
	counts[nr_counts - 1].whole = whole;
	counts[nr_counts - 1].is_share = true;
}

static int by_identity(const void *left, const void *right)
{
	const struct finding *a = left, *b = right;

	return strcmp(a->class, b->class) ?: strcmp(a->function, b->function) ?:
	       strcmp(a->why, b->why);
}

/*
 * Blames the function around @place. The first time, if examples are wanted, this returns a
 * stream for one, which the caller closes.
 */
FILE *report_finding(const char *class, const struct place *place, const char *why)
{
	struct finding key = { .class = class, .why = why, .function = place_function(place) };
	struct finding **known = tfind(&key, &finding_index, by_identity), *new;

	if (known) {
		(*known)->count++;
		free(key.function);
		return NULL;
	}
	new = zalloc(sizeof(*new));
	*new = key;
	new->why = copy_string(why);
	new->where = place_name(place);
	new->count = 1;
	tsearch(new, &finding_index, by_identity);
	findings = grow(findings, nr_findings, sizeof(*findings));
	findings[nr_findings++] = new;
	return report_options.examples ? open_memstream(&new->example, &new->example_size) : NULL;
}

/* The findings of this class so far rest on a false premise. */
void report_withdraw(const char *class)
{
	for (size_t i = 0; i < nr_findings; i++)
		findings[i]->withdrawn |= !strcmp(findings[i]->class, class);
}

void report_criterion(bool met, enum status otherwise, const char *fmt, ...)
{
	char text[8192];
	va_list args;

	va_start(args, fmt);
	vsnprintf(text, sizeof(text), fmt, args);
	va_end(args);
	criteria = grow(criteria, nr_criteria, sizeof(*criteria));
	criteria[nr_criteria++] = (struct criterion){
		.text = copy_string(text),
		.status = met ? STATUS_HOLDS : otherwise,
	};
}

/* Faults come before what could not be judged, and the commonest first. */
static int by_importance(const void *left, const void *right)
{
	const struct finding *a = *(struct finding **)left, *b = *(struct finding **)right;

	return !strncmp(a->class, "un", 2) - !strncmp(b->class, "un", 2) ?:
	       strcmp(b->class, a->class) ?: (a->count < b->count) - (a->count > b->count) ?:
	       by_identity(a, b);
}

static void rank_findings(void)
{
	if (nr_findings)
		qsort(findings, nr_findings, sizeof(*findings), by_importance);
	for (size_t i = 1; i < nr_findings; i++) {
		if (!strcmp(findings[i]->class, findings[i - 1]->class))
			findings[i]->rank = findings[i - 1]->rank + 1;
	}
}

static bool is_listed(const struct finding *finding)
{
	return !finding->withdrawn &&
	       (finding->rank < report_options.top || finding->rank < report_options.examples);
}

static bool has_example(const struct finding *finding)
{
	return finding->example && finding->rank < report_options.examples;
}

static bool starts_group(size_t i)
{
	return !i || strcmp(counts[i].group, counts[i - 1].group);
}

/* Names come from files, and must not reach a terminal or a KTAP parser as control codes. */
static void print_plain(FILE *out, const char *s, size_t len)
{
	for (size_t i = 0; i < len; i++)
		fputc((u8)s[i] < ' ' || s[i] == 0x7f ? '?' : s[i], out);
}

static void print_finding(FILE *out, const char *prefix, const struct finding *finding)
{
	if (!finding->rank)
		fprintf(out, "%s\n%sMost often %s:\n", prefix, prefix, finding->class);
	fprintf(out, "%s%9llu  ", prefix, finding->count);
	print_plain(out, finding->where, strlen(finding->where));
	fprintf(out, ": %s\n", finding->why);
	for (const char *line = has_example(finding) ? finding->example : ""; *line;) {
		size_t len = strcspn(line, "\n");

		fprintf(out, "%s%13s", prefix, "");
		print_plain(out, line, len);
		fputc('\n', out);
		line += len + !!line[len];
	}
}

static void print_body(FILE *out, const char *prefix)
{
	for (size_t i = 0; i < nr_counts; i++) {
		const struct count *count = &counts[i];

		if (starts_group(i))
			fprintf(out, "%s%s:\n", prefix, count->group);
		if (!count->is_share && !count->value && !starts_group(i))
			continue;
		fprintf(out, "%s%9llu  ", prefix, count->value);
		for (const char *c = count->name; *c; c++)
			fputc(*c == '_' ? ' ' : *c, out);
		if (count->is_share)
			fprintf(out, " (%.2f%%)", percent(count->value, count->whole));
		fputc('\n', out);
	}
	for (size_t i = 0; i < nr_findings; i++) {
		if (is_listed(findings[i]))
			print_finding(out, prefix, findings[i]);
	}
}

static void print_criterion(FILE *out, const struct criterion *criterion)
{
	print_plain(out, criterion->text, strlen(criterion->text));
	fputc('\n', out);
}

static void print_text(FILE *out, enum status status)
{
	print_body(out, "");
	fputc('\n', out);
	for (size_t i = 0; i < nr_criteria; i++) {
		if (criteria[i].status == STATUS_HOLDS)
			continue;
		fputs("Not met: ", out);
		print_criterion(out, &criteria[i]);
	}
	fprintf(out, "Verdict: the profile %s\n", verdicts[status]);
}

static void print_ktap(FILE *out)
{
	fprintf(out, "KTAP version 1\n1..%zu\n", nr_criteria);
	print_body(out, "# ");
	for (size_t i = 0; i < nr_criteria; i++) {
		fprintf(out, "%sok %zu ", criteria[i].status == STATUS_HOLDS ? "" : "not ", i + 1);
		print_criterion(out, &criteria[i]);
	}
}

/* The length of the well-formed UTF-8 sequence of two or more bytes at @s, or 0 */
static int utf8_length(const u8 *s)
{
	int len = *s < 0xc2 ? 0 : *s < 0xe0 ? 2 : *s < 0xf0 ? 3 : *s < 0xf5 ? 4 : 0;
	u8 low = *s == 0xe0 ? 0xa0 : *s == 0xf0 ? 0x90 : 0x80;
	u8 high = *s == 0xed ? 0x9f : *s == 0xf4 ? 0x8f : 0xbf;

	for (int i = 1; i < len; i++, low = 0x80, high = 0xbf) {
		if (s[i] < low || s[i] > high)
			return 0;
	}
	return len;
}

static void print_member(FILE *out, const char *key, const char *value)
{
	fprintf(out, "\"%s\": \"", key);
	for (const u8 *s = (const u8 *)value; *s; s++) {
		int len = utf8_length(s);

		if (len)
			s += fwrite(s, 1, len, out) ? len - 1 : 0;
		else if (*s < ' ' || *s == '"' || *s == '\\' || *s >= 0x7f)
			fprintf(out, "\\u%04x", *s > 0x7f ? 0xfffd : *s);
		else
			fputc(*s, out);
	}
	fputs("\", ", out);
}

static void print_json(FILE *out, enum status status)
{
	const char *comma = "";

	fprintf(out, "{\n  \"verdict\": \"%s\",\n  \"status\": %d", verdicts[status], status);
	for (size_t i = 0; i < nr_counts; i++) {
		const struct count *count = &counts[i];

		if (starts_group(i))
			fprintf(out, "%s,\n  \"%s\": {", i ? "\n  }" : "", count->group);
		fprintf(out, "%s\n    \"%s\": %llu", starts_group(i) ? "" : ",", count->name,
			count->value);
		if (count->is_share)
			fprintf(out, ",\n    \"%s_percent\": %.4f", count->name,
				percent(count->value, count->whole));
	}
	fputs("\n  },\n  \"criteria\": [", out);
	for (size_t i = 0; i < nr_criteria; i++) {
		fputs(i ? ",\n    {" : "\n    {", out);
		print_member(out, "criterion", criteria[i].text);
		fprintf(out, "\"met\": %s}", criteria[i].status == STATUS_HOLDS ? "true" : "false");
	}
	fputs("\n  ],\n  \"findings\": [", out);
	for (size_t i = 0; i < nr_findings; i++) {
		const struct finding *finding = findings[i];

		if (!is_listed(finding))
			continue;
		fprintf(out, "%s\n    {", comma);
		comma = ",";
		print_member(out, "class", finding->class);
		print_member(out, "function", finding->function);
		print_member(out, "where", finding->where);
		print_member(out, "why", finding->why);
		if (has_example(finding))
			print_member(out, "example", finding->example);
		fprintf(out, "\"count\": %llu}", finding->count);
	}
	fputs("\n  ]\n}\n", out);
}

/* A proven fault outweighs any amount that could not be judged. */
enum status report_print(void)
{
	FILE *out = output_open();
	enum status status = STATUS_HOLDS;

	for (size_t i = 0; i < nr_criteria; i++) {
		if (criteria[i].status != STATUS_HOLDS && status != STATUS_FAILS)
			status = criteria[i].status;
	}
	rank_findings();
	if (report_options.format == FORMAT_JSON)
		print_json(out, status);
	else if (report_options.format == FORMAT_KTAP)
		print_ktap(out);
	else
		print_text(out, status);
	if (fflush(out) || ferror(out))
		die("cannot write the report: %m");
	return status;
}
