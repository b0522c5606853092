// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "go.h"

#define MAGIC_1_18	0xfffffff0
#define MAGIC_1_20	0xfffffff1

/* Offsets in the runtime's struct pcHeader */
#define HEADER_QUANTUM	6
#define HEADER_COUNT	8
#define HEADER_TEXT	24
#define HEADER_NAMES	32
#define HEADER_PC_TABLES 56
#define HEADER_FUNCTIONS 64

/* And in its struct _func, to which Go 1.20 added a word before the flags */
#define FUNC_NAME	4
#define FUNC_PCSP	16
#define FUNC_FLAGS	37
#define FLAG_SPWRITE	2

static struct table {
	const struct image *image;
	const u8 *bytes;
	size_t size;
	struct go_function *functions;
	size_t count;
} *tables;
static size_t nr_tables;

static const u8 *bytes_at(const struct table *table, u64 at, size_t len)
{
	if (at > table->size || len > table->size - at)
		die("%s: .gopclntab is damaged", table->image->path);
	return table->bytes + at;
}

static u64 field(const struct table *table, u64 at, int len)
{
	return load(bytes_at(table, at, len), len, table->image->arch->big_endian);
}

static void read_functions(struct table *table)
{
	u64 magic = field(table, 0, 4), text = field(table, HEADER_TEXT, 8);
	u64 names = field(table, HEADER_NAMES, 8), pc_tables = field(table, HEADER_PC_TABLES, 8);
	u64 index = field(table, HEADER_FUNCTIONS, 8), count = field(table, HEADER_COUNT, 8);
	unsigned int flags = FUNC_FLAGS + (magic == MAGIC_1_20 ? 4 : 0);

	if (magic != MAGIC_1_18 && magic != MAGIC_1_20)
		die("%s: .gopclntab has the unknown format %#llx", table->image->path, magic);
	for (u64 i = 0; i < count; i++) {
		u64 pair = index + 8 * i, func = index + field(table, pair + 4, 4);
		u64 name = names + field(table, func + FUNC_NAME, 4);
		u64 pcsp = field(table, func + FUNC_PCSP, 4);

		table->functions = grow(table->functions, table->count, sizeof(struct go_function));
		table->functions[table->count++] = (struct go_function){
			.start = text + field(table, pair, 4),
			.end = text + field(table, pair + 8, 4),
			.name = (const char *)bytes_at(table, name, 1),
			.frame_sizes = pcsp ? bytes_at(table, pc_tables + pcsp, 1) : NULL,
			.table_end = table->bytes + table->size,
			.quantum = field(table, HEADER_QUANTUM, 1),
			.switches_stack = field(table, func + flags, 1) & FLAG_SPWRITE,
		};
	}
}

static const struct table *table_of(const struct image *image)
{
	struct table table = { .image = image };
	Elf_Scn *section;
	Elf_Data *data;
	GElf_Shdr shdr;

	for (size_t i = 0; i < nr_tables; i++) {
		if (tables[i].image == image)
			return &tables[i];
	}
	section = elf_section(image->elf, ".gopclntab", &shdr);
	data = section ? elf_rawdata(section, NULL) : NULL;
	if (data && data->d_buf) {
		table.bytes = data->d_buf;
		table.size = data->d_size;
		read_functions(&table);
	}
	tables = grow(tables, nr_tables, sizeof(table));
	tables[nr_tables] = table;
	return &tables[nr_tables++];
}

const struct go_function *go_function(struct image *image, u64 addr)
{
	const struct table *table = table_of(image);
	size_t n = count_up_to(table->functions, table->count, sizeof(struct go_function), addr);

	return n && addr < table->functions[n - 1].end ? &table->functions[n - 1] : NULL;
}

static u32 varint(const u8 **p, const u8 *end)
{
	u32 value = 0;

	for (int shift = 0; *p < end && shift < 32; shift += 7) {
		value |= (u32)(**p & 0x7f) << shift;
		if (!(*(*p)++ & 0x80))
			break;
	}
	return value;
}

/* The table is pairs of a zigzag change in the size, from -1, and the length for which it holds. */
bool go_frame_size(const struct go_function *function, u64 addr, u64 *size)
{
	const u8 *p = function->frame_sizes;
	u64 end = function->start;

	*size = -1;
	while (p && end <= addr) {
		u32 change = varint(&p, function->table_end);

		if (!change)
			return false;
		*size += change & 1 ? ~(u64)(change >> 1) : change >> 1;
		end += (u64)varint(&p, function->table_end) * function->quantum;
	}
	return p;
}
