/* SPDX-License-Identifier: GPL-2.0 */
/* A CPU that a test may take offline. It is online again when the program ends. */
#ifndef SELFTESTS_PERF_EVENTS_HOTPLUG_H
#define SELFTESTS_PERF_EVENTS_HOTPLUG_H

/* The second of the CPUs that the program may run on, or -1 */
int spare_cpu(void);

/* Why it cannot go offline, or NULL */
const char *hotplug_obstacle(void);

/* Take it offline and bring it back. Returns 0 or a negative errno. */
int replug_spare_cpu(void);

#endif
