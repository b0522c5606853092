// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "events.h"
#include "input.h"

static void read_text(struct script *script, int fd, const char *name)
{
	static char bytes[1 << 16];
	const char *error = NULL;
	ssize_t len = 0;

	script->line = 0;
	while (!error && (len = read(fd, bytes, sizeof(bytes))) > 0)
		error = script_feed(script, bytes, len);
	if (len < 0)
		die("%s: %m", name);
	error = error ?: script_end(script);
	if (error)
		die("%s: line %llu: %s", name, script->line, error);
}

static void read_perf(struct script *script, const char *path, const char * const *argv)
{
	posix_spawn_file_actions_t actions;
	int fds[2], error, status;
	pid_t child;

	if (pipe2(fds, O_CLOEXEC))
		die("pipe: %m");
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, fds[1], STDOUT_FILENO);
	error = posix_spawnp(&child, argv[0], &actions, NULL, (char **)argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	if (error)
		die("cannot run %s, which reads perf.data: %s", argv[0], strerror(error));
	close(fds[1]);
	read_text(script, fds[0], "perf's output");
	close(fds[0]);
	if (waitpid(child, &status, 0) < 0 || status)
		die("%s: '%s %s' cannot read it: truncated, or from a newer perf (see --perf)?",
		    path, argv[0], argv[1]);
}

/* Only chains need file names, which make branches several times as long to print. */
static void read_samples(struct script *script, const char *path, const char *perf, bool chains)
{
	const char * const argv[] = {
		perf, "script", "-i", path, "--show-mmap-events", "--show-task-events",
		"--show-lost-events", "--no-inline", "--max-stack=8192", "-F",
		chains ? "pid,misc,event,ip,dso,brstack" : "pid,misc,event,ip,brstack",
		chains ? NULL : "--hide-call-graph", NULL
	};

	read_perf(script, path, argv);
}

static void read_perf_data(struct script *script, const char *path, const char *perf)
{
	const char * const header[] = { perf, "script", "-i", path, "--header-only", NULL };
	const char * const ids[] = { perf, "buildid-list", "-i", path, NULL };

	read_perf(script, path, header);
	read_perf(script, path, ids);
	read_samples(script, path, perf, events_need_chains());
}

/* perf record --threads writes a directory. */
static bool is_perf_data(int fd)
{
	struct stat st;
	char magic[8];

	if (!fstat(fd, &st) && S_ISDIR(st.st_mode))
		return !faccessat(fd, "data", F_OK, 0);
	return pread(fd, magic, 8, 0) == 8 &&
	       (!memcmp(magic, "PERFILE2", 8) || !memcmp(magic, "2ELIFREP", 8));
}

bool input_read(struct script *script, const char *path, const char *perf)
{
	bool binary;
	int fd;

	if (!strcmp(path, "-")) {
		read_text(script, STDIN_FILENO, "standard input");
		return false;
	}
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		die("%s: %m", path);
	binary = is_perf_data(fd);
	if (binary)
		read_perf_data(script, path, perf);
	else
		read_text(script, fd, path);
	close(fd);
	return binary;
}
