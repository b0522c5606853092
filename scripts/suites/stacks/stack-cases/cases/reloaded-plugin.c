// SPDX-License-Identifier: GPL-2.0
/*
 * reloaded-plugin [-o FILE] PLUGIN...: loads each plugin in turn, where the one before it was.
 * With -o, each is first written over FILE, and loaded from there.
 *
 *	work < entry < main
 *	format < entry < main
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/sendfile.h>

#include "case.h"

FUNCTION void format(char *name)
{
	*name = 0;
}

FUNCTION void work(void)
{
	burn(1000000);
}

static void overwrite(const char *path, const char *plugin)
{
	int from = open(plugin, O_RDONLY), to = open(path, O_WRONLY | O_CREAT, 0700);

	if (sendfile(to, from, NULL, 1 << 30) <= 0)
		err(1, "copying %s to %s", plugin, path);
	close(from);
	close(to);
	/* The kernel may distrust a file that has only just changed. */
	usleep(300000);
}

int main(int argc, char **argv)
{
	const char *file = getopt(argc, argv, "o:") == 'o' ? optarg : NULL;

	ready();
	for (int i = optind;; i = i + 1 < argc ? i + 1 : optind) {
		long (*entry)(void (*format)(char *name), void (*work)(void));
		void *plugin;

		if (file)
			overwrite(file, argv[i]);
		plugin = dlopen(file ?: argv[i], RTLD_NOW);
		if (!plugin)
			errx(1, "%s", dlerror());
		entry = dlsym(plugin, "entry");
		entry(format, work);
		dlclose(plugin);
	}
}
