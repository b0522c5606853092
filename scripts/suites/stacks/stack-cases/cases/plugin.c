// SPDX-License-Identifier: GPL-2.0
/* For reloaded-plugin.c. Builds with different SIZEs differ only at the two ends of entry(). */

volatile long state[8];

long entry(void (*format)(char *name), void (*work)(void))
{
	char name[SIZE];

	format(name);
	work();
	for (int i = 0; i < 8; i++)
		state[i] = state[i] * 3 + state[7 - i];
	return state[0];
}
