// SPDX-License-Identifier: GPL-2.0
/* Spends its time where a back chain fails: leaves, libc, the vDSO, the kernel, handlers. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define noinline	__attribute__((__noipa__))

static unsigned long sink;

static noinline unsigned long leaf(unsigned long x)
{
	for (int i = 0; i < 20; i++)
		x = x * 33 + (x >> 7);
	return x;
}

static noinline unsigned long recurse(int depth)
{
	return depth ? leaf(recurse(depth - 1)) + 1 : 1;
}

static noinline void variable_frame(int size)
{
	char *text = __builtin_alloca(size);

	snprintf(text, size, "%lu %g", recurse(8), size / 3.0);
	sink += strlen(text);
}

static int compare(const void *a, const void *b)
{
	return (leaf(*(const int *)a) & 255) - (leaf(*(const int *)b) & 255);
}

static noinline void sort(void)
{
	int numbers[32];

	for (int i = 0; i < 32; i++)
		numbers[i] = i;
	qsort(numbers, 32, sizeof(int), compare);
}

static noinline void ask_kernel(void)
{
	struct timespec now;

	for (int i = 0; i < 20; i++) {
		clock_gettime(CLOCK_MONOTONIC, &now);
		sink += getppid();
	}
}

static void handler(int signo)
{
	for (int i = 0; i < 100; i++)
		recurse(signo);
}

int main(void)
{
	struct itimerval often = { { 0, 20000 }, { 0, 20000 } };

	signal(SIGALRM, handler);
	setitimer(ITIMER_REAL, &often, NULL);
	while (clock() < CLOCKS_PER_SEC) {
		for (int i = 0; i < 20; i++)
			variable_frame(64 + i);
		sort();
		ask_kernel();
	}
	return 0;
}
