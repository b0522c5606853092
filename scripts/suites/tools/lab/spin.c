// SPDX-License-Identifier: GPL-2.0
/* Spends a quarter of its time below light(), and the rest below heavy(). Ends with status 3. */

static __attribute__((noipa)) void spin(long rounds)
{
	while (rounds--)
		asm volatile("");
}

static __attribute__((noipa)) void light(void)
{
	spin(10000000);
}

static __attribute__((noipa)) void heavy(void)
{
	spin(30000000);
}

int main(void)
{
	light();
	heavy();
	return 3;
}
