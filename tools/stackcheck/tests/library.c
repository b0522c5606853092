// SPDX-License-Identifier: GPL-2.0
/* What the assembly fixtures call through the PLT. */

int imported(int x)
{
	return x + 1;
}

int unrelated(int x)
{
	return x * 3;
}

void relay(void)
{
	imported(1);
	__asm__ __volatile__("after_relay: nop" ::: "memory");
}
