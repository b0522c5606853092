// SPDX-License-Identifier: GPL-2.0
/*
 * enclose ROOT SECONDS CMD...: run CMD in ROOT, laid out like a guest of the
 * lab, and leave neither a mount nor a process behind.
 *
 * ROOT is read-only, and what CMD writes goes to memory. This keeps a machine tidy,
 * but is no sandbox: CMD is root, and has the real /proc, /sys, /dev and /var/tmp.
 * It is linked statically, since the machine's C library may be of any age.
 */
#define _GNU_SOURCE
#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define FAILED		125
#define KILL_TRIES	1000
#define KILL_PAUSE_US	10000

static const struct {
	const char *type, *dir;
	bool optional;
} mounts[] = {
	{ "proc", "proc", false },
	{ "sysfs", "sys", false },
	/* A test that needs one of these skips itself on a kernel without it. */
	{ "tracefs", "sys/kernel/tracing", true },
	{ "debugfs", "sys/kernel/debug", true },
	{ "tmpfs", "dev/shm", true },
	{ "tmpfs", "tmp", false },
	{ "tmpfs", "run", false },
	{ "tmpfs", "root", false },
	{ "tmpfs", "lab/work", false },
	{ "tmpfs", "lab/out", false },
};

static void must(int result, const char *what)
{
	if (result)
		err(FAILED, "%s", what);
}

static void enter(const char *root)
{
	must(unshare(CLONE_NEWNS), "cannot make a mount namespace");
	must(mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL), "cannot make the mounts private");
	must(mount(root, root, NULL, MS_BIND, NULL) || chdir(root), root);
	must(mount(NULL, ".", NULL, MS_REMOUNT | MS_BIND | MS_RDONLY | MS_NOSUID, NULL),
	     "cannot make the root read-only");
	must(mount("/dev", "dev", NULL, MS_BIND | MS_REC, NULL), "/dev");
	/* Only a file on a disk can be paged out. Without one, the tests that need it say so. */
	mount("/var/tmp", "var/tmp", NULL, MS_BIND, NULL);
	for (size_t i = 0; i < sizeof(mounts) / sizeof(*mounts); i++) {
		if (mount(mounts[i].type, mounts[i].dir, mounts[i].type, 0, NULL) &&
		    !mounts[i].optional)
			err(FAILED, "cannot mount /%s", mounts[i].dir);
	}
	/* With chroot() alone, a test that joins a mount namespace would get the machine's root. */
	must(mount(".", "/", NULL, MS_MOVE, NULL) || chroot(".") || chdir("/"),
	     "cannot change the root");
}

static void start(char **cmd)
{
	sigset_t none;

	/* Only this program decides what a signal from the terminal does to the tests. */
	setsid();
	for (int sig = 1; sig < NSIG; sig++)
		signal(sig, SIG_DFL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	umask(022);
	clearenv();
	putenv("PATH=/usr/bin:/usr/sbin");
	putenv("HOME=/root");
	putenv("LANG=C.UTF-8");
	execvp(cmd[0], cmd);
	err(FAILED, "%s", cmd[0]);
}

static bool is_our_child(int pid)
{
	char path[32], stat[256] = "", *name_end;
	int parent;
	FILE *file;

	snprintf(path, sizeof(path), "/proc/%d/stat", pid);
	file = fopen(path, "r");
	if (!file)
		return false;
	name_end = fread(stat, 1, sizeof(stat) - 1, file) ? strrchr(stat, ')') : NULL;
	fclose(file);
	return name_end && sscanf(name_end, ") %*c %d", &parent) == 1 && parent == getpid();
}

static void kill_children(void)
{
	DIR *proc = opendir("/proc");
	struct dirent *entry;

	must(!proc, "/proc");
	while ((entry = readdir(proc))) {
		int pid = atoi(entry->d_name);

		if (pid > 0 && is_our_child(pid))
			kill(pid, SIGKILL);
	}
	closedir(proc);
}

/* Orphans become our children, so killing each generation in turn reaches them all. */
static void kill_descendants(void)
{
	for (int try = 0; try < KILL_TRIES; try++) {
		pid_t pid;

		do {
			pid = waitpid(-1, NULL, WNOHANG | __WALL);
		} while (pid > 0);
		if (pid < 0)
			return;
		kill_children();
		usleep(KILL_PAUSE_US);
	}
	errx(FAILED, "some processes cannot be killed");
}

/* Returns CMD's exit status as a shell would give it, or FAILED if it had to be stopped. */
static int wait_for(pid_t child, const sigset_t *signals, const char *seconds)
{
	int status, sig;
	pid_t pid;

	for (;;) {
		sig = sigwaitinfo(signals, NULL);
		if (sig == SIGALRM) {
			warnx("no end after %s s", seconds);
			return FAILED;
		}
		if (sig > 0 && sig != SIGCHLD) {
			warnx("stopped");
			return FAILED;
		}
		while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
			if (pid == child)
				return WIFEXITED(status) ? WEXITSTATUS(status) :
							   128 + WTERMSIG(status);
		}
	}
}

int main(int argc, char **argv)
{
	static const int stoppers[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM };
	sigset_t signals;
	pid_t child;
	int status;

	if (argc < 4 || atoi(argv[2]) <= 0)
		errx(FAILED, "usage: enclose ROOT SECONDS CMD...");
	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	sigaddset(&signals, SIGALRM);
	/* A signal that the caller ignores stays ignored, as under nohup. */
	for (size_t i = 0; i < sizeof(stoppers) / sizeof(*stoppers); i++) {
		struct sigaction action;

		if (!sigaction(stoppers[i], NULL, &action) && action.sa_handler != SIG_IGN)
			sigaddset(&signals, stoppers[i]);
	}
	sigprocmask(SIG_BLOCK, &signals, NULL);
	signal(SIGPIPE, SIG_IGN);
	must(prctl(PR_SET_CHILD_SUBREAPER, 1) || prctl(PR_SET_PDEATHSIG, SIGTERM), "prctl");

	enter(argv[1]);
	child = fork();
	must(child < 0, "fork");
	if (!child)
		start(argv + 3);
	alarm(atoi(argv[2]));
	status = wait_for(child, &signals, argv[2]);
	kill_descendants();
	return status;
}
