// SPDX-License-Identifier: GPL-2.0
/*
 * A sample is   [COMM] PID[/TID] [[CPU]] [MISC] [TIME: [PERIOD]] [EVENT:] IP [...] BRANCH...
 * or the same without IP, then an indented line for each frame, then a line for the branches.
 */
#include <limits.h>
#include <string.h>

#include "script.h"

#define HEX_DIGITS	"0123456789abcdef"
#define DIGITS		"0123456789"
/* perf pads an address to 16 columns, which tells it from any other number. */
#define ADDRESS_WIDTH	17

const char * const branch_type_names[] = {
	"", "COND", "UNCOND", "IND", "CALL", "IND_CALL", "RET", "COND_CALL", "COND_RET", "OTHER",
};

static const char truncated[] = "the input is cut off in the middle of a line";
static const char foreign[] = "not the output of perf script with the fields pid and ip";
static const char bad_record[] = "malformed PERF_RECORD line";

static bool eat(char **p, const char *text)
{
	size_t len = strlen(text);

	if (strncmp(*p, text, len))
		return false;
	*p += len;
	return true;
}

static int hex_digit(char c)
{
	return c >= '0' && c <= '9' ? c - '0' : c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

static bool eat_hex(char **p, u64 *value)
{
	char *start = *p;

	for (*value = 0; hex_digit(**p) >= 0; ++*p)
		*value = *value << 4 | hex_digit(**p);
	return *p > start && *p - start <= 16;
}

static bool eat_0x(char **p, u64 *value)
{
	/* printf() gives a zero no prefix. */
	eat(p, "0x");
	return eat_hex(p, value);
}

static bool eat_pid(char **p, int *pid)
{
	bool negative = eat(p, "-");
	size_t len = strspn(*p, DIGITS);
	s64 value = 0;

	if (!len || len > 10)
		return false;
	while (len--)
		value = 10 * value + *(*p)++ - '0';
	*pid = negative ? -value : value;
	return value <= INT_MAX;
}

static char *skip_blanks(char *p)
{
	while (*p == ' ' || *p == '\t')
		p++;
	return p;
}

static bool ends_word(char c)
{
	return !c || c == ' ' || c == '\t';
}

/* "P/-/-/": prediction, transaction and abort flags */
static bool eat_flags(char **p)
{
	char *s = *p;

	if (*s != 'P' && *s != 'M' && *s != '-')
		return false;
	s += 1 + (s[1] == 'N');
	if (s[0] != '/' || (s[1] != 'X' && s[1] != '-') || s[2] != '/' ||
	    (s[3] != 'A' && s[3] != '-') || s[4] != '/')
		return false;
	*p = s + 5;
	return true;
}

static enum branch_type eat_type(char **p)
{
	char *name = *p;
	size_t len;

	while (**p != '/' && !ends_word(**p))
		++*p;
	len = *p - name;
	if (len == 1 && *name == 'N' && eat(p, "/A"))
		return TYPE_NONE;
	for (int type = 0; type < TYPE_OTHER; type++) {
		if (!strncmp(name, branch_type_names[type], len) && !branch_type_names[type][len])
			return type;
	}
	return TYPE_OTHER;
}

/* Newer versions of perf put a space before it. */
static bool starts_dso(const char *p)
{
	return p[*p == ' '] == '(';
}

/* 0xFROM[(DSO)]/0xTO[(DSO)]/P/-/-/CYCLES[/TYPE[/SPECULATION]] */
static bool eat_branch(char **p, struct branch *branch)
{
	char *s = *p;

	if (!eat(&s, "0x") || !eat_hex(&s, &branch->from))
		return false;
	if (starts_dso(s)) {
		s = strstr(s, ")/0x");
		if (!s)
			return false;
		s++;
	}
	if (!eat(&s, "/0x") || !eat_hex(&s, &branch->to))
		return false;
	if (starts_dso(s)) {
		do {
			s = strstr(s, ")/");
		} while (s && eat(&s, ")/") && !eat_flags(&s));
		if (!s)
			return false;
	} else if (!eat(&s, "/") || !eat_flags(&s)) {
		return false;
	}
	if (*s < '0' || *s > '9')
		return false;
	while (*s >= '0' && *s <= '9')
		s++;
	branch->type = eat(&s, "/") ? eat_type(&s) : TYPE_NONE;
	if (*s != '/' && !ends_word(*s))
		return false;
	while (!ends_word(*s))
		s++;
	*p = s;
	return true;
}

static const char *parse_branches(struct sample *sample, char *p)
{
	for (p = skip_blanks(p); *p; p = skip_blanks(p)) {
		if (sample->nr_branches == MAX_BRANCHES)
			return "more than 1024 branches in one sample";
		if (!eat_branch(&p, &sample->branches[sample->nr_branches++]))
			return "malformed branch entry";
	}
	return NULL;
}

static bool starts_branch(char *p)
{
	u64 from;

	return eat(&p, "0x") && eat_hex(&p, &from) && (*p == '/' || starts_dso(p));
}

static char *find_branches(char *line)
{
	char *p = line;

	while ((p = strstr(p, " 0x")) && !starts_branch(p + 1))
		p++;
	return p;
}

/* If a padded address follows @p, returns where it ends. */
static char *padded_address(char *p, u64 *ip)
{
	char *end = skip_blanks(p);
	bool tab = memchr(p, '\t', end - p);

	if (!eat_hex(&end, ip) || !ends_word(*end))
		return NULL;
	return end - p >= ADDRESS_WIDTH || tab ? end : NULL;
}

/* Cuts the last word off the text from @line to *@end. */
static char *last_word(char *line, char **end)
{
	char *p = *end;

	while (p > line && ends_word(p[-1]))
		p--;
	*p = '\0';
	while (p > line && !ends_word(p[-1]))
		p--;
	*end = p;
	return p;
}

static bool is_time(const char *word)
{
	size_t len = strspn(word, DIGITS ".");

	return len && !strcmp(word + len, ":");
}

/* A command's name can look like anything, so the fields after it are read from the right. */
static const char *parse_fields(struct sample *sample, char *line, char *end)
{
	char *word = last_word(line, &end);
	size_t len = strlen(word);

	if (len && word[len - 1] == ':' && !is_time(word)) {
		if (len > sizeof(sample->event))
			return "the event's name is too long";
		memcpy(sample->event, word, len - 1);
		sample->event[len - 1] = '\0';
		word = last_word(line, &end);
	}
	for (char *p = line; p + 1 < word; p++) {
		/* After a time, a number is the period. */
		if (p >= line + 7 && *p == ':' && skip_blanks(p + 1) == word &&
		    strspn(p - 6, DIGITS) == 6)
			word = last_word(line, &end);
	}
	if (is_time(word))
		word = last_word(line, &end);
	if (*word && !word[strspn(word, "KUHGg")]) {
		/* perf tests each mode as a bit mask, so a guest's gets two letters. */
		sample->mode = word[1] ? MODE_UNKNOWN : *word == 'U' ? MODE_USER :
			       *word == 'K' ? MODE_KERNEL : MODE_UNKNOWN;
		word = last_word(line, &end);
	}
	if (*word == '[')
		word = last_word(line, &end);
	return eat_pid(&word, &sample->pid) && (!*word || *word == '/') ? NULL : foreign;
}

static void flush(struct script *script)
{
	if (script->open)
		script->on_sample(&script->sample);
	script->open = false;
}

static const char *parse_sample(struct script *script, char *line)
{
	struct sample *sample = &script->sample;
	char *branches = find_branches(line), *end;
	const char *error = NULL;
	bool has_ip = false;

	sample->line = script->line;
	sample->mode = MODE_UNKNOWN;
	sample->event[0] = '\0';
	sample->nr_frames = 0;
	sample->nr_branches = 0;
	script->names_used = 0;
	if (branches) {
		error = parse_branches(sample, branches);
		*branches = '\0';
	}
	for (end = line; *end && !has_ip;) {
		end = skip_blanks(end);
		end += strcspn(end, " \t");
		has_ip = padded_address(end, &sample->ip);
	}
	if (!has_ip)
		sample->ip = 0;
	sample->has_chain = !has_ip && !branches;
	error = error ?: parse_fields(sample, line, end);
	if (error)
		return error;
	script->open = true;
	if (!sample->has_chain)
		flush(script);
	return NULL;
}

/* What follows a frame's address: [SYMBOL] [(DSO)] [(inlined)] */
static const char *parse_frame(struct script *script, u64 ip, char *rest)
{
	struct sample *sample = &script->sample;
	char *dso = strstr(rest, " (/") ?: strstr(rest, " ([");
	char *end = dso ? strrchr(dso, ')') : NULL;
	size_t len = end ? end - dso - 2 : 0;
	char *name = script->names + script->names_used;

	if (!script->open)
		return "a frame that belongs to no sample";
	if (!dso && strstr(rest, " (inlined)"))
		return NULL;
	if (sample->nr_frames == MAX_FRAMES || len >= sizeof(script->names) - script->names_used)
		return "more than 8192 frames, or 1 MB of their names, in one sample";
	if (len)
		memcpy(name, dso + 2, len);
	name[len] = '\0';
	script->names_used += len + 1;
	sample->frames[sample->nr_frames++] = (struct chain_entry){ ip, name };
	return NULL;
}

/* " PID/TID: [START(LEN) @ OFFSET[ DEVICE... | <ID>]]: PERMISSIONS PATH" */
static bool parse_map(char *p, struct record *record)
{
	char *end, *permissions;
	int tid;

	if (!eat_pid(&p, &record->pid) || !eat(&p, "/") || !eat_pid(&p, &tid) || !eat(&p, ": [") ||
	    !eat_0x(&p, &record->start) || !eat(&p, "(") || !eat_0x(&p, &record->len) ||
	    !eat(&p, ") @ ") || !eat_0x(&p, &record->offset))
		return false;
	end = strstr(p, "]: ");
	if (!end)
		return false;
	permissions = end + 3;
	if (eat(&p, " <")) {
		record->id = p;
		p += strspn(p, HEX_DIGITS);
		if (*p != '>')
			return false;
		*p = '\0';
	}
	end = strchr(permissions, ' ');
	if (!end)
		return false;
	/* perf 6.1 shows none at all for a recording of the other byte order. */
	record->executable = memchr(permissions, 'x', end - permissions) ||
			     eat(&permissions, "---");
	record->text = end + 1;
	return true;
}

/* "PID:TID):(PARENT:..." */
static bool parse_task(char *p, struct record *record)
{
	int tid;

	return eat_pid(&p, &record->pid) && eat(&p, ":") && eat_pid(&p, &tid) && eat(&p, "):(") &&
	       eat_pid(&p, &record->parent) && eat(&p, ":");
}

static const char *parse_record(struct script *script, char *p)
{
	struct record record = { .text = "", .id = "" };
	bool valid = true;

	if (eat(&p, "MMAP2 ") || eat(&p, "MMAP ")) {
		record.kind = RECORD_MAP;
		valid = parse_map(p, &record);
	} else if (eat(&p, "FORK(")) {
		record.kind = RECORD_FORK;
		valid = parse_task(p, &record);
	} else if (eat(&p, "EXIT(")) {
		record.kind = RECORD_EXIT;
		valid = parse_task(p, &record);
	} else if (eat(&p, "COMM exec")) {
		record.kind = RECORD_EXEC;
		p = strrchr(p, ':');
		valid = p && eat(&p, ":") && eat_pid(&p, &record.pid) && *p == '/';
	} else if (eat(&p, "LOST ")) {
		record.kind = RECORD_LOST;
	} else {
		return NULL;
	}
	if (!valid)
		return bad_record;
	script->on_record(&record);
	return NULL;
}

/* A line of "perf buildid-list": ID PATH, with blanks for an ID that perf lacks */
static bool parse_build_id(struct script *script, char *line)
{
	size_t len = strspn(line, HEX_DIGITS);
	char *path = skip_blanks(line + len);

	if (path - line <= 16 || path == line + len || (*path != '/' && *path != '['))
		return false;
	if (!len)
		return true;
	line[len] = '\0';
	script->on_record(&(struct record){ .kind = RECORD_BUILD_ID, .id = line, .text = path });
	return true;
}

/* The recorded command line may run over several lines, which perf does not mark. */
static bool parse_header(struct script *script, char *line)
{
	if (eat(&line, "# ========") || !strncmp(line, "# event : ", 10))
		script->in_command_line = false;
	else if (script->in_command_line)
		return true;
	else if (*line != '#')
		return false;
	if (eat(&line, "# ")) {
		script->in_command_line = !strncmp(line, "cmdline : ", 10);
		script->on_record(&(struct record){
			.kind = RECORD_HEADER, .text = line, .id = ""
		});
	}
	return true;
}

static const char *parse_line(struct script *script, char *line, size_t len)
{
	char *first, *rest;
	u64 ip;

	if (memchr(line, '\0', len))
		return "not text (perf.data must be named as a file; UTF-16 must be converted)";
	while (len && strchr(" \t\r", line[len - 1]))
		len--;
	line[len] = '\0';
	if (script->line == 1)
		eat(&line, "\xef\xbb\xbf");
	if (parse_header(script, line))
		return NULL;

	first = skip_blanks(line);
	rest = padded_address(line, &ip);
	if (rest && first > line)
		return parse_frame(script, ip, rest);
	if (script->open && starts_branch(first)) {
		const char *error = parse_branches(&script->sample, first);

		if (error)
			return error;
		*first = '\0';
	}
	flush(script);
	if (!*first || parse_build_id(script, line))
		return NULL;
	rest = memmem(line, strnlen(line, 128), "PERF_RECORD_", 12);
	return rest ? parse_record(script, rest + 12) : parse_sample(script, line);
}

const char *script_feed(struct script *script, const char *bytes, size_t len)
{
	while (len) {
		const char *newline = memchr(bytes, '\n', len), *error;
		size_t part = newline ? (size_t)(newline - bytes) : len;

		if (!script->buffered)
			script->line++;
		if (part > MAX_LINE - script->buffered)
			return "the line is longer than 1 MB";
		memcpy(script->buffer + script->buffered, bytes, part);
		script->buffered += part;
		if (!newline)
			break;
		error = parse_line(script, script->buffer, script->buffered);
		if (error)
			return error;
		script->buffered = 0;
		bytes += part + 1;
		len -= part + 1;
	}
	return NULL;
}

/* Some ways of saving text drop the last newline. That is no harm if the last field is whole. */
static bool looks_whole(char *line, size_t len)
{
	char *branches, *end = line + len;
	int depth = 0;
	u64 ip;

	*end = '\0';
	if (*line == '#' || !*skip_blanks(line) || end[-1] == '\r')
		return true;
	if (strstr(line, "PERF_RECORD_"))
		return end[-1] == ')';
	branches = find_branches(line);
	if (branches)
		return end[-1] == ' ';
	for (char *p = line; p < end; p++)
		depth += (*p == '(') - (*p == ')');
	if (end[-1] == ')')
		return !depth;
	return *line == '\t' && len == ADDRESS_WIDTH && padded_address(line, &ip);
}

const char *script_end(struct script *script)
{
	size_t len = script->buffered;
	const char *error = NULL;

	script->buffered = 0;
	if (len && !memchr(script->buffer, '\0', len) && !looks_whole(script->buffer, len))
		return script->line == 1 ? foreign : truncated;
	if (len)
		error = parse_line(script, script->buffer, len);
	if (!error)
		flush(script);
	return error;
}
