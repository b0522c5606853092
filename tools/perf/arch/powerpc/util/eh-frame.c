// SPDX-License-Identifier: GPL-2.0
/*
 * The .eh_frame of the file that was mapped. A DSO's libdw session is on the
 * file that has its symbols, and a separate debug file has no .eh_frame.
 */
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <unistd.h>
#include <elfutils/libdwelf.h>
#include <linux/kernel.h>

#include "util/build-id.h"
#include "util/debug.h"
#include "util/dso.h"
#include "util/namespaces.h"
#include "util/symbol.h"
#include "util/util.h"
#include "eh-frame.h"

struct eh_frame {
	struct dso *dso;
	Elf *elf;
	Dwarf_CFI *cfi;
};

/* The files used last, replaced in turn */
static struct eh_frame cache[64];
static unsigned int next_victim;
static pthread_mutex_t cache_lock = PTHREAD_MUTEX_INITIALIZER;

/* The file at a DSO's path may have been replaced since it was mapped. */
bool dso__is_same_build(const struct dso *dso, Elf *elf)
{
	struct build_id bid;
	const void *data;
	ssize_t size;

	if (!dso__has_build_id(dso))
		return true;
	size = dwelf_elf_gnu_build_id(elf, &data);
	if (size <= 0)
		return false;
	build_id__init(&bid, data, min_t(size_t, size, BUILD_ID_SIZE));
	return dso__build_id_equal(dso, &bid);
}

static Elf *open_same_build(const struct dso *dso, const char *path)
{
	Elf *elf;
	int fd;

	if (!is_regular_file(path))
		return NULL;
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return NULL;
	elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	elf_cntl(elf, ELF_C_FDDONE);
	close(fd);

	if (elf && !dso__is_same_build(dso, elf)) {
		pr_debug("%s: build id mismatch for %s\n", __func__, path);
		elf_end(elf);
		return NULL;
	}
	return elf;
}

static Elf *open_mapped_file(struct dso *dso)
{
	char path[PATH_MAX];
	struct nscookie nsc;
	Elf *elf = NULL;

	/* The build ID cache is in perf's own mount namespace. */
	if (dso__build_id_filename(dso, path, sizeof(path), /*is_debug=*/false))
		elf = open_same_build(dso, path);
	if (elf)
		return elf;

	__symbol__join_symfs(path, sizeof(path), dso__long_name(dso));
	mutex_lock(dso__lock(dso));
	nsinfo__mountns_enter(dso__nsinfo(dso), &nsc);
	elf = open_same_build(dso, path);
	nsinfo__mountns_exit(&nsc);
	mutex_unlock(dso__lock(dso));
	return elf;
}

/* May return NULL. Either way, call dso__eh_frame_put() when done with it and its frames. */
Dwarf_CFI *dso__eh_frame_get(struct dso *dso)
{
	struct eh_frame *entry;

	pthread_mutex_lock(&cache_lock);
	for (entry = cache; entry < cache + ARRAY_SIZE(cache); entry++) {
		if (entry->dso && RC_CHK_EQUAL(entry->dso, dso))
			return entry->cfi;
	}

	entry = &cache[next_victim++ % ARRAY_SIZE(cache)];
	dwarf_cfi_end(entry->cfi);
	elf_end(entry->elf);
	dso__put(entry->dso);

	entry->dso = dso__get(dso);
	entry->elf = open_mapped_file(dso);
	entry->cfi = entry->elf ? dwarf_getcfi_elf(entry->elf) : NULL;
	return entry->cfi;
}

void dso__eh_frame_put(void)
{
	pthread_mutex_unlock(&cache_lock);
}
