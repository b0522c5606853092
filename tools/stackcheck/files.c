// SPDX-License-Identifier: GPL-2.0
#include <elfutils/libdwelf.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>
#include <zlib.h>

#include "files.h"

/* Each is a tree, so that there is no worst case. */
#define BUCKETS 32768

struct search_path search_path;

struct expected {
	const char *path, *id;
};

static void *images[BUCKETS], *expected_ids;
static const struct arch *first_arch;
static bool arches_differ;

static int compare_images(const void *left, const void *right)
{
	const struct image *a = left, *b = right;

	return strcmp(a->path, b->path) ?: strcmp(a->wanted_id, b->wanted_id);
}

static int compare_expected(const void *left, const void *right)
{
	const struct expected *a = left, *b = right;

	return strcmp(a->path, b->path);
}

/* Notes a line of "perf buildid-list", for mappings that carry no ID of their own. */
void files_expect_id(const char *path, const char *id)
{
	struct expected key = { .path = path }, *new;

	if (tfind(&key, &expected_ids, compare_expected))
		return;
	new = zalloc(sizeof(*new));
	new->path = copy_string(path);
	new->id = copy_string(id);
	tsearch(new, &expected_ids, compare_expected);
}

/* The one image for this path and ID. Nothing is read before files_load(). */
struct image *files_image(const char *path, const char *id)
{
	struct expected wanted = { .path = path };
	struct expected **listed = tfind(&wanted, &expected_ids, compare_expected);
	struct image key = { .path = (char *)path }, **found, *image;
	void **bucket = &images[hash_string(path) % BUCKETS];

	key.wanted_id = (char *)(!*id && listed ? (*listed)->id : id);
	found = tfind(&key, bucket, compare_images);
	if (found)
		return *found;
	image = zalloc(sizeof(*image));
	image->path = copy_string(path);
	image->wanted_id = copy_string(key.wanted_id);
	tsearch(image, bucket, compare_images);
	return image;
}

static bool debug_file_matches(const struct image *image, Elf *debug, GElf_Word crc)
{
	char id[BUILD_ID_CHARS + 1];
	const char *bytes;
	size_t size;

	elf_build_id(debug, id);
	if (*image->id)
		return !strcmp(id, image->id);
	bytes = elf_rawfile(debug, &size);
	return crc32_z(0, (const u8 *)bytes, size) == crc;
}

static void try_debug_file(struct image *image, char *file, GElf_Word crc)
{
	char *error = NULL;
	Elf *debug = image->debug ? NULL : elf_from_file(file, &error);

	if (debug && debug_file_matches(image, debug, crc))
		image->debug = debug;
	else
		elf_end(debug);
	free(error);
	free(file);
}

/* Looks where gdb does. libdwfl would too, but knows no sysroot and may go to the network. */
static void find_debug_file(struct image *image, const char *file, const char *root)
{
	const char *slash = strrchr(file, '/'), *link, *id = image->id;
	int dir = slash ? slash + 1 - file : 0, skip = strlen(root);
	GElf_Word crc = 0;

	if (*id)
		try_debug_file(image, format("%s/usr/lib/debug/.build-id/%.2s/%s.debug",
					     root, id, id + 2), crc);
	link = dwelf_elf_gnu_debuglink(image->elf, &crc);
	if (!link)
		return;
	try_debug_file(image, format("%.*s%s", dir, file, link), crc);
	try_debug_file(image, format("%.*s.debug/%s", dir, file, link), crc);
	try_debug_file(image, format("%s/usr/lib/debug/%.*s%s", root, dir - skip, file + skip,
				     link), crc);
}

/* Reads @file, whose name starts with @sysroot, and its debug file. Returns as image_read(). */
char *files_open(struct image *image, const char *file, const char *sysroot)
{
	char *error = image_read(image, file);

	if (!error)
		find_debug_file(image, file, sysroot);
	return error;
}

/* A copy of this process's vDSO, which ends with its section headers */
void *own_vdso(size_t *size)
{
	const Elf64_Ehdr *ehdr = (void *)getauxval(AT_SYSINFO_EHDR);

	if (!ehdr)
		die("this kernel gives processes no vDSO");
	*size = ehdr->e_shoff + ehdr->e_shnum * ehdr->e_shentsize;
	return memcpy(zalloc(*size), ehdr, *size);
}

static char *load_vdso(struct image *image)
{
	static void *bytes;
	static size_t size;

	if (search_path.vdso)
		return image_read(image, search_path.vdso);
	if (!search_path.own_vdso)
		return copy_string("no copy of the vDSO: name one with --vdso");
	if (!bytes)
		bytes = own_vdso(&size);
	return image_read_memory(image, bytes, size);
}

static char *load_file(struct image *image)
{
	char *error = NULL;

	if (!search_path.nr_sysroots)
		return files_open(image, image->path, "");
	for (size_t i = 0; i < search_path.nr_sysroots && !image->elf; i++) {
		char *file = format("%s%s", search_path.sysroots[i], image->path);

		/* A file that is there and refused says more than one that is not there. */
		if (!error || !access(file, F_OK)) {
			free(error);
			error = files_open(image, file, search_path.sysroots[i]);
		}
		free(file);
	}
	return error;
}

static bool load_cached(struct image *image, const char *name)
{
	const char *id = image->wanted_id;
	char *file;

	if (!search_path.buildid_dir || strlen(id) < 3)
		return false;
	file = format("%s/.build-id/%.2s/%s/%s", search_path.buildid_dir, id, id + 2, name);
	free(files_open(image, file, ""));
	free(file);
	return image->elf;
}

static bool is_anonymous(const char *path)
{
	return *path != '/' || !strncmp(path, "//", 2) || !strncmp(path, "/memfd:", 7) ||
	       !strncmp(path, "/dev/zero", 9) || !strncmp(path, "/anon_hugepage", 14);
}

/* If this fails, image->error says why. */
bool files_load(struct image *image)
{
	bool vdso;

	if (image->tried)
		return image->elf;
	image->tried = true;
	vdso = !strcmp(image->path, "[vdso]");
	if (vdso)
		image->error = load_vdso(image);
	else if (is_anonymous(image->path))
		image->error = copy_string("code that no file holds (a JIT's?)");
	else
		image->error = load_file(image);
	if (!image->elf && !load_cached(image, vdso ? "vdso" : "elf"))
		return false;
	first_arch = first_arch ?: image->arch;
	arches_differ |= image->arch != first_arch;
	return true;
}

/* The recording's architecture, by its header or else by the first file read; or NULL */
const struct arch *files_arch(void)
{
	return recorded_arch ?: first_arch;
}

bool files_differ_in_arch(void)
{
	return arches_differ;
}
