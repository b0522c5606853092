// SPDX-License-Identifier: GPL-2.0
/*
 * jit-stub [rewrite|protect]: each script has a stub in anonymous memory, which perf-PID.map names.
 * With an argument, the stubs are replaced again and again by others whose frames have another
 * size. With "protect", the memory is writable only meanwhile.
 *
 *	spin < eval < script2 < eval < script1 < eval < script0 < main
 */
#include <stdbool.h>
#include <stdio.h>
#include <sys/mman.h>

#include "case.h"

#define SCRIPTS		3
#define STUB_SIZE	128

/* The instructions after the call are the same in both, for more than 32 bytes. */
#ifdef __s390x__
#define STUB(name, extra)				\
	".balign 8\n" #name ":\n"			\
	"	stmg	%r14,%r15,112(%r15)\n"		\
	"	aghi	%r15,-160-" #extra "\n"		\
	"	basr	%r14,%r3\n"			\
	"	.rept 10; aghi %r2,1; .endr\n"		\
	"	lmg	%r14,%r15,272+" #extra "(%r15)\n" \
	"	br	%r14\n"
#elif defined(__powerpc64__)
#define STUB(name, extra)				\
	".balign 8\n" #name ":\n"			\
	"	mflr	0\n"				\
	"	std	0,16(1)\n"			\
	"	stdu	1,-32-" #extra "(1)\n"		\
	"	std	2,24(1)\n"			\
	"	mr	12,4\n"				\
	"	mtctr	12\n"				\
	"	bctrl\n"				\
	"	ld	2,24(1)\n"			\
	"	.rept 10; addi 3,3,1; .endr\n"		\
	"	addi	1,1,32+" #extra "\n"		\
	"	ld	0,16(1)\n"			\
	"	mtlr	0\n"				\
	"	blr\n"
#endif

asm(".section .rodata\n" STUB(small_stub, 0) STUB(large_stub, 160) ".skip 128\n.previous");
extern const char small_stub[STUB_SIZE], large_stub[STUB_SIZE];

static void (*scripts[SCRIPTS])(int depth, void (*eval)(int));

FUNCTION void spin(void)
{
	burn(5);
}

FUNCTION void eval(int depth)
{
	if (depth + 1 < SCRIPTS)
		scripts[depth + 1](depth + 1, eval);
	else
		spin();
	sink++;
}

static void compile(char *code, const char *stub)
{
	for (int i = 0; i < SCRIPTS; i++)
		scripts[i] = memcpy(code + i * STUB_SIZE, stub, STUB_SIZE);
	__builtin___clear_cache(code, code + SCRIPTS * STUB_SIZE);
}

static void write_map(const char *code)
{
	char path[32];
	FILE *map;

	snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());
	map = fopen(path, "w");
	if (!map)
		err(1, "%s", path);
	for (int i = 0; i < SCRIPTS; i++)
		fprintf(map, "%p %x script%d\n", code + i * STUB_SIZE, STUB_SIZE, i);
	fclose(map);
}

int main(int argc, char **argv)
{
	char *code = mmap(NULL, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	bool protect = argc > 1 && !strcmp(argv[1], "protect");

	if (code == MAP_FAILED)
		err(1, "mmap");
	write_map(code);
	ready();
	for (int round = 0;; round++) {
		if (protect && mprotect(code, PAGE, PROT_READ | PROT_WRITE))
			err(1, "mprotect");
		compile(code, argc > 1 && round % 2 ? large_stub : small_stub);
		if (protect && mprotect(code, PAGE, PROT_READ | PROT_EXEC))
			err(1, "mprotect");
		for (int i = 0; i < 20000; i++)
			scripts[0](0, eval);
	}
}
