// SPDX-License-Identifier: GPL-2.0
/*
 * Takes signals with both kinds of frame, so that samples fall where the kernel replaces the
 * registers.
 *
 *	kill < send_both < outer < main
 */
#include <signal.h>

#include "case.h"

FUNCTION void handle(int number)
{
	sink += number;
}

FUNCTION void send_both(pid_t self)
{
	kill(self, SIGUSR1);
	kill(self, SIGUSR2);
	sink++;
}

FUNCTION void outer(pid_t self)
{
	/* A steady clock would lock on to a steady loop. */
	burn(rand() % 16);
	send_both(self);
	sink++;
}

int main(void)
{
	struct sigaction plain = { .sa_handler = handle }, with_info = plain;
	pid_t self = getpid();

	with_info.sa_flags = SA_SIGINFO;
	if (sigaction(SIGUSR1, &plain, NULL) || sigaction(SIGUSR2, &with_info, NULL))
		err(1, "sigaction");
	ready();
	for (;;)
		outer(self);
}
