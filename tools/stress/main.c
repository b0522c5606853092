// SPDX-License-Identifier: GPL-2.0
/* A seeded mix of profiling and of everything that might upset it. See docs/stress.md. */
#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "branch_stack/branches.h"
#include "child.h"
#include "damage.h"
#include "events.h"
#include "job.h"
#include "judge.h"
#include "machine.h"
#include "member.h"
#include "report.h"

#define USAGE \
"usage: stress --seed N --seconds N [--samples N] [--stretch N] [--only MEMBER] [--damage KIND]"
#define STUCK_SECONDS	900
#define NEWS_SECONDS	60

static const struct member *const members[] = {
	&tasks_member, &unprivileged_member, &cpus_member, &faults_member, &syscalls_member,
	&forks_member, &signals_member, &ptrace_member, &uprobes_member, &unmap_member,
	&garbage_member, &bursts_member, &hotplug_member, &sysctls_member,
	ARCH_MEMBERS
};

/* The members that take part, in their places */
static const struct member *mix[MAX_MEMBERS];

static struct process {
	pid_t pid;
	unsigned long rounds;
	double last_round;
} processes[MAX_MEMBERS];

static unsigned long seed, duration, least_samples;

static unsigned long parse_count(const char *option, const char *text)
{
	unsigned long value;
	char *end;

	errno = 0;
	value = strtoul(text, &end, 10);
	if (!isdigit(*text) || *end || errno)
		errx(2, "%s needs a whole number, not '%s'", option, text);
	return value;
}

static void choose_members(const char *only)
{
	bool found = false;

	for (size_t i = 0; i < ARRAY_SIZE(members); i++) {
		if (only && strcmp(only, members[i]->name))
			continue;
		mix[i] = members[i];
		found = true;
	}
	if (!found)
		errx(2, "--only: no member '%s'", only);
}

static void parse_options(int argc, char **argv)
{
	static const struct option options[] = {
		{ "seed", required_argument, NULL, 's' },
		{ "seconds", required_argument, NULL, 't' },
		{ "samples", required_argument, NULL, 'n' },
		{ "stretch", required_argument, NULL, 'x' },
		{ "only", required_argument, NULL, 'o' },
		{ "damage", required_argument, NULL, 'd' },
		{}
	};
	const char *seed_text = NULL, *seconds_text = NULL, *only = NULL;
	int option;

	while ((option = getopt_long(argc, argv, "", options, NULL)) != -1) {
		if (option == 's')
			seed_text = optarg;
		else if (option == 't')
			seconds_text = optarg;
		else if (option == 'n')
			least_samples = parse_count("--samples", optarg);
		else if (option == 'x')
			stretch = parse_count("--stretch", optarg);
		else if (option == 'o')
			only = optarg;
		else if (option == 'd')
			damage_choose(optarg);
		else
			errx(2, USAGE);
	}
	if (!seed_text || !seconds_text || optind < argc)
		errx(2, USAGE);
	if (!stretch || stretch > 1000)
		errx(2, "--stretch needs a number from 1 to 1000");
	stretch = PERIOD(stretch);
	seed = parse_count("--seed", seed_text);
	duration = parse_count("--seconds", seconds_text);
	choose_members(only);
}

static void start(unsigned int index)
{
	pid_t pid = fork();

	if (pid < 0)
		err(2, "fork");
	if (!pid) {
		member_run(mix[index], index, seed);
		_exit(0);
	}
	processes[index] = (struct process){ .pid = pid, .last_round = seconds() };
}

/* Returns true while the member is to be waited for. */
static bool supervise(unsigned int index)
{
	struct process *process = &processes[index];
	struct score *score = &board->scores[index];
	int status;

	if (!process->pid)
		return false;
	if (process->rounds != score->counts[ROUNDS]) {
		process->rounds = score->counts[ROUNDS];
		process->last_round = seconds();
	}

	if (waitpid(process->pid, &status, WNOHANG)) {
		if (status && !score->failed)
			printf("# FAILED: %s, round %lu: ended with wait status %#x\n",
			       mix[index]->name, process->rounds, status);
	} else if (seconds() - process->last_round > STUCK_SECONDS) {
		printf("# FAILED: %s, round %lu: stuck for %d s\n", mix[index]->name,
		       process->rounds, STUCK_SECONDS);
		status = 1;
	} else {
		return true;
	}
	if (status)
		board->failed = true;
	kill(-process->pid, SIGKILL);
	process->pid = 0;
	return false;
}

static bool is_enough(double elapsed)
{
	return elapsed >= duration && total_samples() >= least_samples;
}

int main(int argc, char **argv)
{
	double began, news = NEWS_SECONDS;
	bool running;

	setlinebuf(stdout);
	if (argc == 2 && !strcmp(argv[0], CHILD_NAME))
		return child_main(parse_count(CHILD_NAME, argv[1]));

	parse_options(argc, argv);
	if (branches_unavailable())
		errx(2, "%s", branches_unavailable());
	if (sysconf(_SC_NPROCESSORS_ONLN) < GUEST_CPUS)
		errx(2, "needs %d CPUs", GUEST_CPUS);
	board_create();
	kernel_find();
	routes_learn();
	sysctls_settle();
	events_hold_keys();
	damage_start();

	printf("# seed %lu, for at least %lu s and %lu samples\n", seed, duration, least_samples);
	began = seconds();
	board->time_is_up = is_enough(0);
	for (int i = 0; i < MAX_MEMBERS; i++) {
		if (mix[i])
			start(i);
	}
	do {
		usleep(200000);
		board->time_is_up = is_enough(seconds() - began);
		running = false;
		for (int i = 0; i < MAX_MEMBERS; i++)
			running |= supervise(i);
		if (seconds() - began >= news) {
			report_progress(news);
			news += NEWS_SECONDS;
		}
	} while (running);

	return !report(mix, seed, seconds() - began);
}
