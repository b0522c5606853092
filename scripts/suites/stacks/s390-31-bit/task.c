// SPDX-License-Identifier: GPL-2.0
/*
 * Calls, branches and signals, with no C library: Debian has none for 31 bits.
 * Prints a checksum of them.
 */

#define NR_EXIT		1
#define NR_WRITE	4
#define NR_GETPID	20
#define NR_KILL		37
#define NR_SIGNAL	48
#define SIGUSR1		10

#define noinline	__attribute__((__noinline__))

static unsigned int signals;

static long call(long nr, long a, long b, long c)
{
	register long r1 asm("1") = nr;
	register long r2 asm("2") = a;
	register long r3 asm("3") = b;
	register long r4 asm("4") = c;

	asm volatile("svc 0" : "+d" (r2) : "d" (r1), "d" (r3), "d" (r4) : "memory");
	return r2;
}

static noinline unsigned int mix(unsigned int sum, unsigned int depth)
{
	for (int i = 0; i < 50; i++)
		sum = sum & 4 ? sum * 33 + i : sum >> 1 ^ 0x9e3779b9;
	return depth ? mix(sum, depth - 1) * 3 + 1 : sum;
}

static void handler(int number)
{
	signals = mix(signals + number, 3);
}

void _start(void);

void _start(void)
{
	unsigned int sum = 1;
	char text[9];

	for (int round = 0; round < 400; round++) {
		call(NR_SIGNAL, SIGUSR1, (long)handler, 0);
		call(NR_KILL, call(NR_GETPID, 0, 0, 0), SIGUSR1, 0);
		for (int i = 0; i < 10; i++)
			sum = mix(sum + signals, 9);
	}
	for (int i = 0; i < 8; i++)
		text[i] = "0123456789abcdef"[sum >> (28 - 4 * i) & 15];
	text[8] = '\n';
	call(NR_WRITE, 1, (long)text, sizeof(text));
	call(NR_EXIT, !signals, 0, 0);
}
