// SPDX-License-Identifier: GPL-2.0
/*
 * A build ID or the header's architecture settles the question before a file is used. Without
 * an ID, what is left is the size of the file's mappings, and whether the recorded addresses are
 * branches and return addresses in it. Damage to a recording leaves true addresses among the
 * false ones. Another build has next to none, in all of its code or from some point on.
 *
 * Doubting a file turns status 1 into 2, and never into 0.
 */
#include <stdlib.h>

#include "files.h"
#include "fit.h"
#include "report.h"

#define MIN_PAGE	0x1000
#define MAX_PAGE	0x10000
#define MAX_EXTENTS	8
/* So many different addresses must fail, and such a share of them: some fit by chance. */
#define MIN_MISFITS	4
#define MISFIT_PERCENT	60
/* A stretch of code has moved if nearly all of so many neighbouring addresses fail. */
#define STRETCH		16
#define STRETCH_MISFITS	15

enum { FITS = 1, MISFITS = 2, REPEATED = 4 };

struct fit {
	struct extent {
		u64 offset, len;
	} extents[MAX_EXTENTS];		/* of the first few mappings that differ */
	size_t nr_extents;
	u8 *marks;			/* one for each two bytes of code */
	size_t nr_marks;
	u64 failures;			/* with repeats, and with addresses outside the code */
	u64 outside;			/* a bit for each hash of the latter */
	bool listed, some_fit;
};

static struct image **doubted;
static size_t nr_doubted;

/* The first few files that were mapped, sampled or not */
static struct image *witnesses[16];
static size_t nr_witnesses;

static struct fit *fit_of(struct image *image)
{
	if (!image->fit)
		image->fit = zalloc(sizeof(*image->fit));
	return image->fit;
}

static void doubt(struct image *image)
{
	if (fit_of(image)->listed)
		return;
	image->fit->listed = true;
	doubted = grow(doubted, nr_doubted, sizeof(*doubted));
	doubted[nr_doubted++] = image;
}

void fit_note_mapping(struct image *image, u64 offset, u64 len)
{
	struct fit *fit = fit_of(image);

	if (!fit->nr_extents && *image->path == '/' && nr_witnesses < ARRAY_SIZE(witnesses))
		witnesses[nr_witnesses++] = image;
	for (size_t i = 0; i < fit->nr_extents; i++) {
		if (fit->extents[i].offset == offset && fit->extents[i].len == len)
			return;
	}
	if (fit->nr_extents < MAX_EXTENTS)
		fit->extents[fit->nr_extents++] = (struct extent){ offset, len };
}

/* A sample needed @image, and it could not be used. */
void fit_note_unreadable(struct image *image)
{
	if (image->is_other_file)
		doubt(image);
}

static u8 *mark_at(const struct place *place)
{
	const struct image *image = place->image;
	const struct code *code = image_code(image, place->addr);
	struct fit *fit = fit_of(place->image);
	size_t at = (place->addr - code->start) / 2;

	if (!fit->marks) {
		for (size_t i = 0; i < image->nr_code; i++)
			fit->nr_marks += image->code[i].size / 2 + 1;
		fit->marks = zalloc(fit->nr_marks);
	}
	while (code-- > image->code)
		at += code->size / 2 + 1;
	return &fit->marks[at];
}

/* The recording has a branch or a return address at @place. Does the file? */
void fit_note_address(const struct place *place, bool fits)
{
	u8 *mark;

	if (!place->file || !place->file->elf || *place->file->wanted_id)
		return;
	if (!fits) {
		doubt(place->file);
		place->file->fit->failures++;
	}
	if (!place->image) {
		place->file->fit->outside |= BIT(mix(0, place->ip % MIN_PAGE) % 64);
		return;
	}
	place->file->fit->some_fit |= fits;
	mark = mark_at(place);
	*mark |= (fits ? FITS : MISFITS) | (*mark ? REPEATED : 0);
}

static u64 pages(u64 start, u64 end, u64 page)
{
	return ((end + page - 1) & -page) - (start & -page);
}

/* A loader maps a segment of code, or at first the whole file's span with that segment's rights. */
static bool could_be_mapped(const struct image *image, const struct extent *extent)
{
	for (u64 page = MIN_PAGE; page <= MAX_PAGE; page *= 2) {
		for (size_t i = 0; i < image->nr_code; i++) {
			const struct code *code = &image->code[i];

			if (extent->offset == (code->offset & -page) &&
			    (extent->len == pages(code->start, code->start + code->size, page) ||
			     extent->len == pages(code->start, image->end, page)))
				return true;
		}
	}
	return false;
}

static char *doubt_by_size(const struct image *image)
{
	const struct fit *fit = image->fit;

	if (*image->path == '[' || !fit->nr_extents ||
	    (fit->failures < MIN_MISFITS && fit->some_fit))
		return NULL;
	for (size_t i = 0; i < fit->nr_extents; i++) {
		if (could_be_mapped(image, &fit->extents[i]))
			return NULL;
	}
	return format("it has no segment like the %#llx bytes mapped from offset %#llx",
		      fit->extents[0].len, fit->extents[0].offset);
}

static char *doubt_by_addresses(const struct fit *fit)
{
	u64 misfits = __builtin_popcountll(fit->outside), all = misfits, recent = 0;
	bool moved = false;

	for (size_t i = 0; i < fit->nr_marks; i++) {
		bool misfit = (fit->marks[i] & (FITS | MISFITS)) == MISFITS;

		all += !!fit->marks[i];
		misfits += misfit;
		/* A program comes back to its branches, and junk seldom does. */
		if (fit->marks[i] & REPEATED) {
			recent = (recent << 1 | misfit) & (BIT(STRETCH) - 1);
			moved |= __builtin_popcountll(recent) >= STRETCH_MISFITS;
		}
	}
	if (!moved && (misfits < MIN_MISFITS || percent(misfits, all) < MISFIT_PERCENT))
		return NULL;
	return format("%llu of %llu recorded addresses are no branch or return address in it",
		      misfits, all);
}

static char *doubt_by_company(void)
{
	for (size_t i = 0; i < nr_witnesses; i++)
		files_load(witnesses[i]);
	if (!files_differ_in_arch())
		return NULL;
	return copy_string("the files are not all for one architecture");
}

static void report_other_file(const struct image *image, const char *why)
{
	static bool named;

	if (!named)
		report_criterion(false, STATUS_CANNOT_JUDGE, "%s is the file that was recorded: %s",
				 image->path, why);
	named = true;
}

/* Names the files that are not the recorded ones. True if verdicts were reached with any. */
bool fit_report(void)
{
	bool misled = false;

	for (size_t i = 0; i < nr_doubted; i++) {
		struct image *image = doubted[i];
		char *evidence, *why;
		FILE *example;

		if (!image->elf) {
			report_other_file(image, image->error);
			continue;
		}
		evidence = doubt_by_size(image) ?: doubt_by_addresses(image->fit) ?:
			   doubt_by_company();
		if (!evidence)
			continue;
		why = format("it seems to be another build or architecture (it is for %s): %s",
			     image->arch->name, evidence);
		report_other_file(image, why);
		example = report_finding("unjudged", &(struct place){ .file = image }, why);
		if (example)
			fclose(example);
		free(why);
		free(evidence);
		misled = true;
	}
	return misled;
}
