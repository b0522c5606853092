// SPDX-License-Identifier: GPL-2.0
/* What the assembly fixtures call through the PLT. */
int imported(int x);
int unrelated(int x);

int imported(int x)
{
	return x + 1;
}

int unrelated(int x)
{
	return x * 3;
}
