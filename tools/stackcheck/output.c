// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "output.h"
#include "util.h"

static const char binary[] = "a binary", recording[] = "a recording";
static const char *output;
static struct stat existing;

/* An input can arrive through a pipe or be named by a recording, so its content has to tell. */
static const char *kind_of_input(const char *path)
{
	static char head[1 << 20];
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t len = read(fd, head, sizeof(head));

	close(fd);
	if (len < 8)
		return NULL;
	if (!memcmp(head, ELFMAG, SELFMAG))
		return binary;
	if (!memcmp(head, "PERFILE2", 8) || !memcmp(head, "2ELIFREP", 8) ||
	    memmem(head, len, "PERF_RECORD_MMAP", 16))
		return recording;
	return NULL;
}

/* Fails now, and not after all the work, if @path cannot or must not be written. */
void output_choose(const char *path)
{
	char *copy = copy_string(path);
	const char *kind;

	output = path;
	existing = (struct stat){};
	if (!stat(path, &existing) ? access(path, W_OK) :
	    errno != ENOENT || !*path || access(dirname(copy), W_OK | X_OK))
		die("%s: %m", path);
	free(copy);
	if (S_ISDIR(existing.st_mode))
		die("%s: %s", path, strerror(EISDIR));
	kind = S_ISREG(existing.st_mode) ? kind_of_input(path) : NULL;
	if (kind)
		die("%s is %s, which the report would overwrite", path, kind);
}

/* A vDSO may replace an older copy, which is a binary, but is easily aimed at a recording. */
void output_spare_recording(const char *path)
{
	struct stat st;

	if (!stat(path, &st) && S_ISREG(st.st_mode) && kind_of_input(path) == recording)
		die("%s is a recording, which the vDSO would overwrite", path);
}

static void spare_file(int dir, const char *name, int flags)
{
	struct stat st;

	if (!fstatat(dir, name, &st, flags) && st.st_dev == existing.st_dev &&
	    st.st_ino == existing.st_ino)
		die("%s is also an input, which the report would overwrite", output);
}

/* Refuses an output that is @input by any name, or part of it. "-" is standard input. */
void output_spare(const char *input)
{
	struct dirent *entry;
	DIR *dir;

	if (!input || !S_ISREG(existing.st_mode))
		return;
	if (!strcmp(input, "-")) {
		spare_file(STDIN_FILENO, "", AT_EMPTY_PATH);
		return;
	}
	spare_file(AT_FDCWD, input, 0);
	/* perf record --threads writes a directory of data, data.0, data.1 and so on. */
	dir = opendir(input);
	if (!dir)
		return;
	while ((entry = readdir(dir))) {
		if (!strncmp(entry->d_name, "data.", 5))
			spare_file(dirfd(dir), entry->d_name, 0);
	}
	closedir(dir);
}

FILE *output_open(void)
{
	FILE *out = output ? fopen(output, "we") : stdout;

	if (!out)
		die("%s: %m", output);
	return out;
}
