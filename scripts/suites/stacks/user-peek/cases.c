// SPDX-License-Identifier: GPL-2.0
/* cases [NAME DIRECTORY]: list the cases, or run one with its files in DIRECTORY */
#include <assert.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <linux/types.h>

typedef __u64 u64;
#include <linux/user_peek.h>

#include "module/request.h"

#define PAGES	4
#define CODE	(PROT_READ | PROT_EXEC)
#define DATA	(PROT_READ | PROT_WRITE)

static long page;
static int device;

static struct peek_request ask(const void *addr, unsigned int size, bool may_fault)
{
	struct peek_request request = {
		.addr = (unsigned long)addr,
		.size = size,
		.may_fault = may_fault,
	};

	assert(write(device, &request, sizeof(request)) == sizeof(request));
	return request;
}

/* Returns the byte at @addr, or -1. */
static int peek(const char *addr, bool may_fault)
{
	struct peek_request answer = ask(addr, 1, may_fault);

	return answer.was_read ? answer.bytes[0] : -1;
}

/* The name of the byte at @addr, which must be of this @kind */
static u64 name(const char *addr, enum user_text_kind kind)
{
	struct peek_request answer = ask(addr, 0, false);

	assert(answer.kind == kind);
	return answer.key + (unsigned long)addr;
}

/* Until a file's ctime is old enough to trust */
static void settle(void)
{
	struct stat file;

	assert(!stat("file", &file));
	usleep(150000);
	while (!file.st_ctim.tv_nsec && time(NULL) - file.st_ctime <= 2)
		usleep(100000);
}

/* Page N holds the letter @first + N. */
static void write_file(char first)
{
	int fd = open("file", O_WRONLY | O_CREAT, 0700);
	char bytes[page];

	for (int i = 0; i < PAGES; i++) {
		memset(bytes, first + i, page);
		assert(write(fd, bytes, page) == page);
	}
	assert(!fsync(fd) && !close(fd));
}

static char *map_file(int prot, int flags, long pages, long first_page)
{
	int fd = open("file", flags == MAP_SHARED ? O_RDWR : O_RDONLY);
	char *map = mmap(NULL, pages * page, prot, flags, fd, first_page * page);

	assert(map != MAP_FAILED && !close(fd));
	return map;
}

static char *map_code(void)
{
	return map_file(CODE, MAP_PRIVATE, PAGES, 0);
}

static char *map_anonymous(int prot)
{
	return mmap(NULL, PAGES * page, prot, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static long faults(void)
{
	struct rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	return usage.ru_minflt + usage.ru_majflt;
}

static void reads_the_page_cache_without_mapping_it(void)
{
	char *code = map_file(CODE, MAP_PRIVATE, 2, 1);
	struct peek_request across = ask(code + page - 2, 4, false);
	long before = faults();

	assert(across.was_read && !memcmp(across.bytes, "bbcc", 4));
	assert(__atomic_load_n(code, __ATOMIC_SEQ_CST) == 'b' && faults() > before);
}

static void reads_aged_and_private_pages(void)
{
	char *data = map_file(DATA, MAP_PRIVATE, PAGES, 0), *heap = map_anonymous(DATA);

	data[0] = 'x';
	heap[0] = 'y';
	assert(!madvise(data, page, MADV_COLD) && !madvise(heap, page, MADV_COLD));
	assert(peek(data, false) == 'x' && peek(data + page, false) == 'b');
	assert(peek(heap, false) == 'y');
}

static void reads_the_vdso(void)
{
	const char *vdso = (void *)getauxval(AT_SYSINFO_EHDR);

	assert(!madvise((void *)vdso, page, MADV_DONTNEED));
	assert(peek(vdso + 1, false) == 'E');
	name(vdso, USER_TEXT_FILE);
}

static void refuses_what_the_task_cannot_read(void)
{
	char *code = map_file(CODE, MAP_PRIVATE, PAGES + 1, 0), *heap = map_anonymous(DATA);

	heap[0] = 'y';
	assert(!mprotect(heap, page, PROT_NONE) && !mprotect(code, page, PROT_NONE));
	assert(!munmap(code + page, page));
	for (int may_fault = 0; may_fault < 2; may_fault++) {
		assert(peek(code, may_fault) < 0 && peek(heap, may_fault) < 0);
		assert(peek(code + page, may_fault) < 0);
		assert(peek(code + PAGES * page, may_fault) < 0);
		assert(!ask(code + PAGES * page - 1, 2, may_fault).was_read);
		assert(peek((char *)-1, may_fault) < 0);
		/* Nor does it fill in memory that was never touched. */
		assert(peek(heap + page, may_fault) < 0);
	}
}

static void waits_for_a_page_only_if_it_may(void)
{
	int fd = open("file", O_RDONLY);
	char *code = map_code();
	unsigned char resident;

	assert(!posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED) && !mincore(code, page, &resident));
	assert(peek(code, false) == (resident & 1 ? 'a' : -1));
	assert(peek(code, true) == 'a');
}

static void tells_the_kinds_apart(void)
{
	char *code = map_code(), *jit = map_anonymous(CODE);
	struct peek_request answer = ask(code + page, 0, false);

	assert(answer.start == (unsigned long)code && answer.length == (u64)(PAGES * page));
	name(jit, USER_TEXT_MUTABLE);
	name(map_anonymous(DATA), USER_TEXT_NONE);
	name(NULL, USER_TEXT_NONE);
	settle();
	name(code, USER_TEXT_FILE);
	name(map_file(CODE | PROT_WRITE, MAP_PRIVATE, 1, 0), USER_TEXT_MUTABLE);
}

static void names_a_byte_alike_everywhere(void)
{
	char *code = map_code(), *part = map_file(CODE, MAP_PRIVATE, 1, 2);
	int status;
	u64 known;

	settle();
	known = name(code + 2 * page, USER_TEXT_FILE);
	assert(name(part, USER_TEXT_FILE) == known);
	if (!fork())
		_exit(name(map_code() + 2 * page, USER_TEXT_FILE) != known);
	assert(wait(&status) > 0 && !status);
}

static void renames_a_rewritten_or_replaced_file(void)
{
	char *code = map_code();
	u64 first, second;

	settle();
	first = name(code, USER_TEXT_FILE);
	write_file('k');
	settle();
	second = name(code, USER_TEXT_FILE);
	assert(second != first);

	assert(!munmap(code, PAGES * page) && !unlink("file"));
	write_file('p');
	settle();
	code = map_code();
	assert(name(code, USER_TEXT_FILE) != first && name(code, USER_TEXT_FILE) != second);
}

static void renames_a_file_written_through_a_mapping(void)
{
	char *code = map_code(), *shared;
	u64 first;

	settle();
	first = name(code, USER_TEXT_FILE);
	shared = map_file(DATA, MAP_SHARED, PAGES, 0);
	/* After a read, tmpfs takes no fault for the write, and so leaves ctime alone. */
	shared[0] = __atomic_load_n(shared, __ATOMIC_SEQ_CST) + 1;
	settle();
	name(code, USER_TEXT_MUTABLE);
	assert(!munmap(shared, PAGES * page));
	assert(name(code, USER_TEXT_FILE) != first);
}

static void names_patched_code_for_one_process(void)
{
	char *code = map_code();
	u64 plain, patched;
	int status;

	settle();
	plain = name(code, USER_TEXT_FILE);
	assert(!mprotect(code, PAGES * page, DATA));
	code[0] = 'x';
	assert(!mprotect(code, PAGES * page, CODE));
	patched = name(code, USER_TEXT_PATCHED);
	assert(patched != plain);
	if (!fork())
		_exit(name(code, USER_TEXT_PATCHED) == patched);
	assert(wait(&status) > 0 && !status);

	assert(!munmap(code, PAGES * page) && map_file(DATA, MAP_PRIVATE, PAGES, 0) == code);
	code[0] = 'y';
	assert(!mprotect(code, PAGES * page, CODE) && name(code, USER_TEXT_PATCHED) != patched);
}

/* Without per-VMA locks, anonymous code has no key at all. */
static void renames_anonymous_code_that_was_writable(void)
{
	char *code = map_anonymous(DATA | PROT_EXEC);
	struct peek_request first, second;

	code[0] = 'x';
	assert(!ask(code, 0, false).has_key && !mprotect(code, PAGES * page, CODE));
	first = ask(code, 0, false);
	assert(first.kind == USER_TEXT_MUTABLE && ask(code, 0, false).key == first.key);
	assert(first.has_key == first.has_vma_locks);
	assert(!mprotect(code, PAGES * page, DATA) && !mprotect(code, PAGES * page, CODE));
	second = ask(code, 0, false);
	assert(!second.has_key || second.key != first.key);
}

static void renames_a_new_file_that_is_rewritten_at_once(void)
{
	char *code = map_code();
	struct peek_request first = ask(code, 0, false), second;

	assert(first.has_key && !munmap(code, PAGES * page));
	write_file('k');
	assert(map_code() == code);
	second = ask(code, 0, false);
	assert(second.has_key && second.key != first.key);
}

static void notices_a_mapping_that_was_put_back(void)
{
	char *code = map_code(), *spare = map_code();
	int fd = open("file", O_RDONLY);
	struct peek_request first, second, third;
	long size = PAGES * page;

	settle();
	first = ask(code, 0, false);
	assert(ask(code, 0, false).generation == first.generation);
	assert(mmap(code, size, CODE, MAP_PRIVATE | MAP_FIXED, fd, 0) == code);
	second = ask(code, 0, false);
	assert(second.key == first.key && second.generation != first.generation);
	assert(mremap(spare, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, code) == code);
	third = ask(code, 0, false);
	assert(third.key == first.key && third.generation != second.generation);
}

static _Atomic bool done;

static void *remap(void *addr)
{
	while (!done) {
		int fd = open("file", O_RDONLY);

		assert(mmap(addr, page, CODE, MAP_PRIVATE | MAP_FIXED, fd, page) == addr);
		assert(!close(fd) && !mprotect(addr, page, PROT_NONE));
	}
	return NULL;
}

static void is_never_wrong_while_mappings_change(void)
{
	char *code = map_code(), *changing = map_file(PROT_NONE, MAP_PRIVATE, 1, 1);
	unsigned int known = 0, read = 0;
	pthread_t thread;
	u64 key;

	settle();
	key = name(code, USER_TEXT_FILE);
	assert(!pthread_create(&thread, NULL, remap, changing));
	while (known < 5000 || read < 20) {
		struct peek_request still = ask(code, 1, false), moving = ask(changing, 1, false);

		assert(still.kind == USER_TEXT_UNKNOWN || still.key + (unsigned long)code == key);
		assert(!still.was_read || still.bytes[0] == 'a');
		assert(moving.kind != USER_TEXT_FILE ||
		       moving.key + (unsigned long)changing == key + page);
		assert(!moving.was_read || moving.bytes[0] == 'b');
		known += still.kind == USER_TEXT_FILE;
		read += moving.was_read;
	}
	done = true;
	assert(!pthread_join(thread, NULL));
}

static void reads_one_mapping_while_another_changes(void)
{
	char *code = map_code(), *changing = map_file(PROT_NONE, MAP_PRIVATE, 1, 1);
	unsigned int unread = 0;
	pthread_t thread;

	assert(!pthread_create(&thread, NULL, remap, changing));
	for (int i = 0; i < 20000; i++)
		unread += !ask(code, 1, false).was_read;
	done = true;
	assert(!pthread_join(thread, NULL));
	printf("%u reads failed\n", unread);
	/* A virtual CPU may be held up in each of its tries. */
	assert(unread <= 1);
}

static void *fork_repeatedly(void *unused)
{
	for (int i = 0; i < 30; i++) {
		if (!fork())
			_exit(0);
		assert(wait(NULL) > 0);
	}
	done = true;
	return unused;
}

static void knows_its_code_while_another_thread_forks(void)
{
	unsigned int asked = 0, unknown = 0;
	pthread_t thread;
	char *code;

	/* These take long to copy, and the code below them is locked meanwhile. */
	for (int i = 0; i < 1000; i++)
		assert(mmap(NULL, page, DATA, MAP_SHARED | MAP_ANONYMOUS, -1, 0) != MAP_FAILED);
	code = map_file(CODE, MAP_PRIVATE, 1024, 0);
	assert(!pthread_create(&thread, NULL, fork_repeatedly, NULL));
	for (; !done; asked++)
		unknown += ask(code, 0, false).kind == USER_TEXT_UNKNOWN;
	assert(!pthread_join(thread, NULL));
	printf("%u of %u look-ups failed\n", unknown, asked);
	assert(asked && unknown * 100 <= asked);
}

#define CASE(function) { #function, function }

static const struct {
	const char *name;
	void (*run)(void);
} cases[] = {
	CASE(reads_the_page_cache_without_mapping_it),
	CASE(reads_aged_and_private_pages),
	CASE(reads_the_vdso),
	CASE(refuses_what_the_task_cannot_read),
	CASE(waits_for_a_page_only_if_it_may),
	CASE(tells_the_kinds_apart),
	CASE(names_a_byte_alike_everywhere),
	CASE(renames_a_rewritten_or_replaced_file),
	CASE(renames_a_file_written_through_a_mapping),
	CASE(names_patched_code_for_one_process),
	CASE(renames_anonymous_code_that_was_writable),
	CASE(renames_a_new_file_that_is_rewritten_at_once),
	CASE(notices_a_mapping_that_was_put_back),
	CASE(is_never_wrong_while_mappings_change),
	CASE(reads_one_mapping_while_another_changes),
	CASE(knows_its_code_while_another_thread_forks),
};

int main(int argc, char **argv)
{
	page = getpagesize();
	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		if (argc != 3) {
			puts(cases[i].name);
		} else if (!strcmp(argv[1], cases[i].name)) {
			device = open("/sys/kernel/debug/lab_peek", O_WRONLY);
			assert(device >= 0 && !chdir(argv[2]));
			unlink("file");
			write_file('a');
			cases[i].run();
			return 0;
		}
	}
	return argc == 3;
}
