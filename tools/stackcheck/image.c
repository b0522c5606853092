// SPDX-License-Identifier: GPL-2.0
/* Opens an ELF file, and refuses one that is damaged or for another machine. */
#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "image.h"

#define TOC_BIAS	0x8000
#define GLINK_BIAS	32
#define MAX_STUB_SIZE	24

static const struct arch * const known[] = {
	&arch_s390x, &arch_ppc64le, &arch_x86_64, &arch_arm64,
};

const struct arch *recorded_arch;

Elf *elf_from_file(const char *file, char **error)
{
	int fd = open(file, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct stat st;
	Elf *elf = NULL;

	if (fd < 0) {
		*error = copy_string(strerror(errno));
		return NULL;
	}
	elf_version(EV_CURRENT);
	if (!fstat(fd, &st) && S_ISREG(st.st_mode))
		elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	if (!elf || elf_kind(elf) != ELF_K_ELF || elf_cntl(elf, ELF_C_FDREAD)) {
		*error = copy_string("not an ELF file");
		elf_end(elf);
		elf = NULL;
	}
	close(fd);
	return elf;
}

void elf_build_id(Elf *elf, char *id)
{
	const void *bytes;
	ssize_t len = dwelf_elf_gnu_build_id(elf, &bytes);

	*id = '\0';
	for (ssize_t i = 0; i < len && i < BUILD_ID_CHARS / 2; i++)
		sprintf(id + 2 * i, "%02x", ((const u8 *)bytes)[i]);
}

Elf_Scn *elf_section(Elf *elf, const char *name, GElf_Shdr *header)
{
	Elf_Scn *section = NULL;
	size_t names;

	if (elf_getshdrstrndx(elf, &names))
		return NULL;
	while ((section = elf_nextscn(elf, section)) && gelf_getshdr(section, header)) {
		const char *found = elf_strptr(elf, names, header->sh_name);

		if (found && !strcmp(found, name))
			return section;
	}
	return NULL;
}

static bool within(u64 offset, u64 len, u64 size)
{
	return offset <= size && len <= size - offset;
}

static const char *read_segments(struct image *image, const GElf_Ehdr *ehdr)
{
	size_t size;
	const u8 *bytes = (u8 *)elf_rawfile(image->elf, &size);

	for (unsigned int i = 0; i < ehdr->e_phnum; i++) {
		GElf_Phdr phdr;

		if (!gelf_getphdr(image->elf, i, &phdr))
			return "its program headers cannot be read";
		if (phdr.p_type != PT_LOAD)
			continue;
		if (!within(phdr.p_offset, phdr.p_filesz, size) ||
		    !within(phdr.p_vaddr, phdr.p_filesz, INT64_MAX))
			return "a segment runs past the end of the file";
		image->end = phdr.p_vaddr + phdr.p_memsz;
		if (!(phdr.p_flags & PF_X) || !phdr.p_filesz)
			continue;
		image->code = grow(image->code, image->nr_code, sizeof(*image->code));
		image->code[image->nr_code++] = (struct code){
			.start = phdr.p_vaddr,
			.size = phdr.p_filesz,
			.offset = phdr.p_offset,
			.bytes = bytes + phdr.p_offset,
		};
	}
	return NULL;
}

static const char *check_sections(Elf *elf, const GElf_Ehdr *ehdr)
{
	Elf_Scn *section = NULL;
	GElf_Shdr shdr;
	size_t size;

	elf_rawfile(elf, &size);
	if (!within(ehdr->e_shoff, ehdr->e_shnum * sizeof(Elf64_Shdr), size))
		return "its section headers lie past the end of the file";
	while ((section = elf_nextscn(elf, section))) {
		if (!gelf_getshdr(section, &shdr))
			return "its section headers cannot be read";
		if (shdr.sh_type != SHT_NOBITS && !within(shdr.sh_offset, shdr.sh_size, size))
			return "a section runs past the end of the file";
	}
	return NULL;
}

static void read_linkage(struct image *image)
{
	bool power = image->arch->machine == EM_PPC64;
	Elf_Scn *section;
	Elf_Data *data;
	GElf_Shdr shdr;
	GElf_Dyn dyn;

	if (elf_section(image->elf, ".plt", &shdr) && shdr.sh_flags & SHF_EXECINSTR) {
		image->plt_start = shdr.sh_addr;
		image->plt_end = shdr.sh_addr + shdr.sh_size;
		image->lazy_stubs = shdr.sh_addr;
	}
	if (power && elf_section(image->elf, ".got", &shdr))
		image->toc = shdr.sh_addr + TOC_BIAS;

	section = elf_section(image->elf, ".dynamic", &shdr);
	data = section ? elf_getdata(section, NULL) : NULL;
	for (int i = 0; data && gelf_getdyn(data, i, &dyn); i++) {
		if (dyn.d_tag == DT_SONAME) {
			const char *name = elf_strptr(image->elf, shdr.sh_link, dyn.d_un.d_val);

			image->is_loader = name && !strncmp(name, "ld64.so.", 8);
		} else if (power && dyn.d_tag == DT_PPC64_GLINK) {
			image->lazy_stubs = dyn.d_un.d_ptr + GLINK_BIAS;
		} else if (power && dyn.d_tag == DT_PPC64_OPT) {
			if (dyn.d_un.d_val & PPC64_OPT_MULTI_TOC)
				image->toc = 0;
		}
	}
}

const struct arch *arch_named(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(known); i++) {
		if (!strcmp(name, known[i]->name))
			return known[i];
	}
	return NULL;
}

/* What to say of an architecture that has no decode(); to be freed */
char *arch_lacks_decoder(const struct arch *arch)
{
	return format("its architecture is %s, and stackcheck was built without %s",
		      arch->name, arch->library);
}

static const struct arch *arch_of(const GElf_Ehdr *ehdr)
{
	for (size_t i = 0; i < ARRAY_SIZE(known); i++) {
		if (ehdr->e_machine == known[i]->machine && ehdr->e_ident[EI_CLASS] == ELFCLASS64 &&
		    ehdr->e_ident[EI_DATA] == (known[i]->big_endian ? ELFDATA2MSB : ELFDATA2LSB))
			return known[i];
	}
	return NULL;
}

static char *validate(struct image *image)
{
	const char *damage;
	GElf_Ehdr ehdr;

	if (!gelf_getehdr(image->elf, &ehdr))
		return format("damaged ELF file: %s", elf_errmsg(-1));
	image->arch = arch_of(&ehdr);
	image->is_other_file |= !image->arch || (recorded_arch && image->arch != recorded_arch);
	if (!image->arch)
		return format("not for " ARCH_NAMES " (ELF machine %u)", ehdr.e_machine);
	if (recorded_arch && image->arch != recorded_arch)
		return format("its architecture is %s, but %s was recorded", image->arch->name,
			      recorded_arch->name);
	if (!image->arch->decode) {
		image->is_other_file = true;
		return arch_lacks_decoder(image->arch);
	}
	if (ehdr.e_type != ET_EXEC && ehdr.e_type != ET_DYN)
		return copy_string("neither a program nor a shared library");
	damage = check_sections(image->elf, &ehdr) ?: read_segments(image, &ehdr);
	if (damage)
		return format("damaged ELF file: %s", damage);
	if (!image->nr_code)
		return copy_string("holds no code (a debug file?)");
	elf_build_id(image->elf, image->id);
	image->entry = ehdr.e_entry;
	return NULL;
}

/* perf keeps at most 20 bytes of an ID, and old versions pad shorter ones with zeros. */
static bool same_id(const char *wanted, const char *id)
{
	size_t len = strnlen(id, 40);

	return len && !strncmp(wanted, id, len) && !wanted[len + strspn(wanted + len, "0")];
}

static char *adopt(struct image *image, Elf *elf)
{
	char *error;

	image->elf = elf;
	error = validate(image);
	if (!error && image->wanted_id && *image->wanted_id &&
	    !same_id(image->wanted_id, image->id)) {
		image->is_other_file = true;
		error = format("its build ID is %s, but %s was recorded",
			       *image->id ? image->id : "missing", image->wanted_id);
	}
	if (!error) {
		read_linkage(image);
		return NULL;
	}
	elf_end(elf);
	free(image->code);
	image->elf = NULL;
	image->code = NULL;
	image->nr_code = 0;
	return error;
}

/* Returns NULL, or the reason for refusing, to be freed. Another file may then be tried. */
char *image_read(struct image *image, const char *file)
{
	char *error;
	Elf *elf = elf_from_file(file, &error);

	return elf ? adopt(image, elf) : error;
}

char *image_read_memory(struct image *image, void *bytes, size_t size)
{
	elf_version(EV_CURRENT);
	return adopt(image, elf_memory(bytes, size));
}

const struct code *image_code(const struct image *image, u64 addr)
{
	for (size_t i = 0; i < image->nr_code; i++) {
		if (code_at(&image->code[i], addr, 1))
			return &image->code[i];
	}
	return NULL;
}

bool image_decode(const struct image *image, u64 addr, struct insn *insn)
{
	const struct code *code = image_code(image, addr);

	return code && image->arch->decode(code, addr, insn);
}

/* Is @addr in a PLT stub? Linkers often give those neither a symbol nor unwind rules. */
bool image_stub(const struct image *image, u64 addr, u64 *start)
{
	const struct code *code = image_code(image, addr);
	unsigned int step = image->arch->min_len;
	u64 slot;

	for (unsigned int back = MAX_STUB_SIZE; code && back;) {
		back -= step;
		*start = addr - back;
		if (image->arch->plt_stub(code, *start, 0, &slot) > back)
			return true;
	}
	return false;
}

bool image_sigframe(const struct image *image, u64 addr, struct sigframe *frame)
{
	const struct code *code = image_code(image, addr);

	return code && image->arch->sigframe(code, addr, frame);
}
