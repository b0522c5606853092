/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Leave the machine as it was found
 *
 * A fixture's teardown does not run if the test crashes or times out, or if its
 * set-up fails. These run however the program ends, even by SIGKILL.
 */
#ifndef SELFTESTS_PERF_EVENTS_RESTORE_H
#define SELFTESTS_PERF_EVENTS_RESTORE_H

#define BEFORE_THE_TESTS(name)	static void __attribute__((__constructor__)) name(void)

/* Call these two from BEFORE_THE_TESTS(). A setting is named as for sysctl_get(). */
void undo_at_exit(void (*undo)(void));
void restore_at_exit(const char *setting);

/* Put back now what restore_at_exit() has noted, for the next test's sake. */
void restore_settings(void);

#endif
