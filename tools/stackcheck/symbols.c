// SPDX-License-Identifier: GPL-2.0
/* Where a file's functions begin and end, by its symbols and its unwind table. */
#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

#include "image.h"

static void add_entry(struct image *image, u64 addr)
{
	image->entries = grow(image->entries, image->nr_entries, sizeof(u64));
	image->entries[image->nr_entries++] = addr;
}

static void add_function(struct image *image, u64 start, u64 size)
{
	const struct code *code = image_code(image, start);

	add_entry(image, start);
	if (!size || !code || !code_at(code, start, size))
		return;
	image->functions = grow(image->functions, image->nr_functions, sizeof(struct function));
	image->functions[image->nr_functions++] = (struct function){ start, start + size, NULL };
}

static void read_symbols(struct image *image, Elf *elf, Elf_Data *data, const GElf_Shdr *shdr)
{
	GElf_Sym sym;

	for (int i = 0; gelf_getsym(data, i, &sym); i++) {
		int type = GELF_ST_TYPE(sym.st_info);
		struct symbol new = {
			.start = sym.st_value,
			.size = sym.st_size,
			.name = elf_strptr(elf, shdr->sh_link, sym.st_name),
			.ifunc = type == STT_GNU_IFUNC,
			.exported = shdr->sh_type == SHT_DYNSYM,
		};
		/* Assembly often leaves the type out; the ppc64 vDSO does. */
		bool untyped = type == STT_NOTYPE && (sym.st_size || new.exported);

		if ((type != STT_FUNC && !new.ifunc && !untyped) || sym.st_shndx == SHN_UNDEF ||
		    !new.name || !*new.name || !image_code(image, new.start))
			continue;
		if (image->arch->machine == EM_PPC64)
			new.local_entry = PPC64_LOCAL_ENTRY_OFFSET(sym.st_other);
		image->symbols = grow(image->symbols, image->nr_symbols, sizeof(new));
		image->symbols[image->nr_symbols++] = new;
		add_function(image, new.start, new.size);
		if (new.local_entry)
			add_entry(image, new.start + new.local_entry);
	}
}

static void read_imports(struct image *image, Elf_Data *data, const GElf_Shdr *shdr)
{
	u32 jump_slot = image->arch->machine == EM_S390 ? R_390_JMP_SLOT : R_PPC64_JMP_SLOT;
	Elf_Scn *section = elf_getscn(image->elf, shdr->sh_link);
	Elf_Data *symbols = elf_getdata(section, NULL);
	GElf_Shdr table;
	GElf_Rela rela;
	GElf_Sym sym;

	if (!symbols || !gelf_getshdr(section, &table))
		return;
	for (int i = 0; gelf_getrela(data, i, &rela); i++) {
		if (GELF_R_TYPE(rela.r_info) != jump_slot ||
		    !gelf_getsym(symbols, GELF_R_SYM(rela.r_info), &sym))
			continue;
		image->imports = grow(image->imports, image->nr_imports, sizeof(struct import));
		image->imports[image->nr_imports++] = (struct import){
			.slot = rela.r_offset,
			.name = elf_strptr(image->elf, table.sh_link, sym.st_name),
		};
	}
}

static void read_tables(struct image *image, Elf *elf)
{
	Elf_Scn *section = NULL;
	GElf_Shdr shdr;

	while ((section = elf_nextscn(elf, section)) && gelf_getshdr(section, &shdr)) {
		bool symbols = shdr.sh_type == SHT_SYMTAB || shdr.sh_type == SHT_DYNSYM;
		bool imports = shdr.sh_type == SHT_RELA && elf == image->elf &&
			       !image->arch->branches_only;
		Elf_Data *data = symbols || imports ? elf_getdata(section, NULL) : NULL;

		if (data && symbols)
			read_symbols(image, elf, data, &shdr);
		else if (data)
			read_imports(image, data, &shdr);
	}
}

/* The size of a pointer in this encoding, or 0 if it varies */
static int encoded_size(u8 encoding)
{
	static const u8 sizes[8] = {
		[DW_EH_PE_absptr] = 8, [DW_EH_PE_udata2] = 2,
		[DW_EH_PE_udata4] = 4, [DW_EH_PE_udata8] = 8,
	};

	return sizes[encoding & 7];
}

static u8 address_encoding(const Dwarf_CIE *cie)
{
	size_t at = 0;

	if (cie->augmentation[0] != 'z')
		return DW_EH_PE_absptr;
	for (const char *c = cie->augmentation + 1; *c && at < cie->augmentation_data_size; c++) {
		if (*c == 'R')
			return cie->augmentation_data[at];
		if (*c == 'P')
			at += 1 + encoded_size(cie->augmentation_data[at]);
		else if (*c == 'L')
			at++;
	}
	return DW_EH_PE_absptr;
}

/* libdw finds the rules for an address, but does not tell the range of their entry. */
static void read_unwind_ranges(struct image *image)
{
	const u8 *ident = (u8 *)elf_getident(image->elf, NULL);
	bool big_endian = image->arch->big_endian;
	GElf_Shdr shdr;
	Elf_Scn *section = elf_section(image->elf, ".eh_frame", &shdr);
	Elf_Data *data = section ? elf_rawdata(section, NULL) : NULL;
	Dwarf_Off at = 0, next, unused;
	Dwarf_CFI_Entry entry, cie;

	if (!data || !data->d_buf)
		return;
	for (; !dwarf_next_cfi(ident, data, true, at, &next, &entry); at = next) {
		const u8 *p = entry.fde.start;
		u8 encoding;
		u64 start;
		int size;

		if (dwarf_cfi_cie_p(&entry) || entry.fde.CIE_pointer >= data->d_size ||
		    dwarf_next_cfi(ident, data, true, entry.fde.CIE_pointer, &unused, &cie) ||
		    !dwarf_cfi_cie_p(&cie))
			continue;
		encoding = address_encoding(&cie.cie);
		size = encoded_size(encoding);
		if (!size || entry.fde.end - p < 2 * size)
			continue;
		start = load(p, size, big_endian);
		if (encoding & DW_EH_PE_signed)
			start = sign_extend(start, 8 * size);
		if ((encoding & 0x70) == DW_EH_PE_pcrel)
			start += shdr.sh_addr + (p - (u8 *)data->d_buf);
		add_function(image, start, load(p + size, size, big_endian));
	}
}

static int by_address(const void *left, const void *right)
{
	u64 a = *(const u64 *)left, b = *(const u64 *)right;

	return (a > b) - (a < b);
}

/* Of several names for one address the last is shown: an exported one, then a short one. */
static int by_address_and_merit(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	return by_address(a, b) ?: !!a->size - !!b->size ?: a->exported - b->exported ?:
	       (int)(strlen(b->name) - strlen(a->name)) ?: strcmp(a->name, b->name);
}

static void sort(void *array, size_t count, size_t size, int (*order)(const void *, const void *))
{
	if (count)
		qsort(array, count, size, order);
}

static void merge_functions(struct image *image)
{
	struct function *all = image->functions;
	size_t kept = 0;

	for (size_t i = 0; i < image->nr_functions; i++) {
		if (!kept || all[i].start >= all[kept - 1].end)
			all[kept++] = all[i];
		else if (all[i].end > all[kept - 1].end)
			all[kept - 1].end = all[i].end;
	}
	image->nr_functions = kept;
}

void image_index(struct image *image)
{
	if (image->indexed)
		return;
	image->indexed = true;
	read_tables(image, image->elf);
	if (image->debug)
		read_tables(image, image->debug);
	read_unwind_ranges(image);
	add_function(image, image->plt_start, image->plt_end - image->plt_start);
	sort(image->symbols, image->nr_symbols, sizeof(struct symbol), by_address_and_merit);
	sort(image->functions, image->nr_functions, sizeof(struct function), by_address);
	sort(image->imports, image->nr_imports, sizeof(struct import), by_address);
	sort(image->entries, image->nr_entries, sizeof(u64), by_address);
	merge_functions(image);
}

const struct symbol *image_symbol(struct image *image, u64 addr)
{
	const struct symbol *symbol;
	size_t n;

	image_index(image);
	n = count_up_to(image->symbols, image->nr_symbols, sizeof(*symbol), addr);
	if (!n)
		return NULL;
	symbol = &image->symbols[n - 1];
	return addr == symbol->start || addr - symbol->start < symbol->size ? symbol : NULL;
}

struct function *image_function(struct image *image, u64 addr)
{
	size_t n;

	image_index(image);
	n = count_up_to(image->functions, image->nr_functions, sizeof(struct function), addr);
	return n && addr < image->functions[n - 1].end ? &image->functions[n - 1] : NULL;
}

bool image_is_entry(struct image *image, u64 addr)
{
	size_t n;

	image_index(image);
	n = count_up_to(image->entries, image->nr_entries, sizeof(u64), addr);
	return n && image->entries[n - 1] == addr;
}

/* The function whose address the loader puts in @slot */
const char *image_import(struct image *image, u64 slot)
{
	size_t n;

	image_index(image);
	n = count_up_to(image->imports, image->nr_imports, sizeof(struct import), slot);
	return n && image->imports[n - 1].slot == slot ? image->imports[n - 1].name : NULL;
}
