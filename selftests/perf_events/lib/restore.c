// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "restore.h"
#include "sampler.h"

#define MAX_UNDOS	8
#define VALUE_SIZE	32

static struct setting {
	const char *name;
	char value[VALUE_SIZE];
} settings[MAX_UNDOS];
static int nr_settings;

static void (*undos[MAX_UNDOS])(void);
static int nr_undos;

static pid_t program, watcher;
static int lifeline = -1;

static void undo_all(void)
{
	for (int i = nr_undos; i--;)
		undos[i]();
}

static void stop_watcher(void)
{
	kill(watcher, SIGKILL);
	waitpid(watcher, NULL, 0);
	close(lifeline);
}

/* The watcher steps in once the program and all of its tests have died. */
static void start_watcher(void)
{
	int ends[2];
	char byte;

	if (pipe2(ends, O_CLOEXEC))
		err(1, "pipe");
	watcher = fork();
	if (watcher < 0)
		err(1, "fork");
	if (!watcher) {
		/* Out of reach of a signal to the program's process group */
		setsid();
		close(ends[1]);
		if (!read(ends[0], &byte, 1))
			undo_all();
		_exit(0);
	}
	close(ends[0]);
	lifeline = ends[1];
}

static void on_normal_exit(void)
{
	if (getpid() != program)
		return;
	undo_all();
	stop_watcher();
}

/* A watcher knows only what was noted before it started. */
static void renew_watcher(void)
{
	if (watcher)
		stop_watcher();
	else
		atexit(on_normal_exit);
	program = getpid();
	start_watcher();
}

static void add_undo(void (*undo)(void))
{
	if (nr_undos == MAX_UNDOS)
		errx(1, "too much to undo");
	undos[nr_undos++] = undo;
}

void undo_at_exit(void (*undo)(void))
{
	add_undo(undo);
	renew_watcher();
}

static bool read_setting(const char *name, char value[VALUE_SIZE])
{
	FILE *file = sysctl_open(name, "r");
	bool found = file && fgets(value, VALUE_SIZE, file);

	if (file)
		fclose(file);
	return found;
}

void restore_settings(void)
{
	for (struct setting *setting = settings; setting < settings + nr_settings; setting++) {
		char now[VALUE_SIZE];
		FILE *file;

		if (read_setting(setting->name, now) && !strcmp(now, setting->value))
			continue;
		file = sysctl_open(setting->name, "w");
		if (!file || fputs(setting->value, file) < 0 || fclose(file))
			warn("cannot restore %s", setting->name);
	}
}

void restore_at_exit(const char *name)
{
	if (nr_settings == MAX_UNDOS)
		errx(1, "too many settings to restore");
	/* The tests cannot change a setting that does not exist, or that is closed to them. */
	if (!read_setting(name, settings[nr_settings].value))
		return;
	if (!nr_settings)
		add_undo(restore_settings);
	settings[nr_settings++].name = name;
	renew_watcher();
}
