/* Addresses in an ELF file. */
#include "lib/object/elf_image.h"

#include "lib/base/hash/hash.h"
#include "lib/base/mem.h"

bool elf_init_memory(struct elf *elf, struct span bytes)
{
	*elf = (struct elf){ 0 };
	if (!elf_image_init(&elf->image, bytes))
		return false;
	elf_image_build_id(&elf->image, &elf->build_id);
	return true;
}

void elf_close(struct elf *elf)
{
	elf_image_close(&elf->image);
	elf_image_close(&elf->debug);
	elf_image_close(&elf->shared);
	buf_deinit(&elf->shared_path);
	buf_deinit(&elf->shared_id);
	buf_deinit(&elf->path);
	buf_deinit(&elf->build_id);
	buf_deinit(&elf->recorded_path);
	buf_deinit(&elf->debug_path);
	buf_deinit(&elf->mini);
	buf_deinit(&elf->root);
	free(elf->go);
	elf->go = NULL;
	elf_bounds_free(elf->bounds);
	symbols_deinit(&elf->symbols);
	strtab_deinit(&elf->made_names);
}

static bool is_code(struct elf_segment segment)
{
	return segment.type == ELF_PT_LOAD && segment.flags & ELF_PF_X;
}

bool elf_offset_to_vaddr(const struct elf *elf, uint64_t offset,
			 uint64_t *vaddr)
{
	for (uint32_t i = 0; i < elf->image.segment_count; i++) {
		struct elf_segment segment = elf_segment(&elf->image, i);

		if (segment.type == ELF_PT_LOAD && offset >= segment.offset &&
		    offset - segment.offset < segment.file_size) {
			*vaddr = offset - segment.offset + segment.vaddr;
			return !elf->debug_only;
		}
	}
	return false;
}

bool elf_vaddr_to_offset(const struct elf *elf, uint64_t vaddr,
			 uint64_t *offset)
{
	for (uint32_t i = 0; i < elf->image.segment_count; i++) {
		struct elf_segment segment = elf_segment(&elf->image, i);

		if (segment.type == ELF_PT_LOAD && vaddr >= segment.vaddr &&
		    vaddr - segment.vaddr < segment.file_size) {
			*offset = vaddr - segment.vaddr + segment.offset;
			return !elf->debug_only;
		}
	}
	return false;
}

uint64_t elf_base(const struct elf *elf)
{
	for (uint32_t i = 0; i < elf->image.segment_count; i++) {
		struct elf_segment segment = elf_segment(&elf->image, i);

		if (segment.type == ELF_PT_LOAD)
			return segment.vaddr;
	}
	return 0;
}

bool elf_is_code(const struct elf *elf, uint64_t vaddr)
{
	for (uint32_t i = 0; i < elf->image.segment_count; i++) {
		struct elf_segment segment = elf_segment(&elf->image, i);

		if (is_code(segment) && vaddr >= segment.vaddr &&
		    vaddr - segment.vaddr < segment.memory_size)
			return true;
	}
	return false;
}

uint64_t elf_code_start(const struct elf *elf)
{
	uint64_t start = UINT64_MAX;

	for (uint32_t i = 1; i < elf->image.section_count; i++) {
		struct elf_section section = elf_section(&elf->image, i);

		if (section.flags & ELF_SHF_EXECINSTR && section.vaddr < start)
			start = section.vaddr;
	}
	return start == UINT64_MAX ? 0 : start;
}

/* E8 with a distance, or FF /2 with an operand of one to six bytes. */
static bool follows_x86_call(struct span bytes, uint64_t end)
{
	for (unsigned len = 2; len <= 7; len++)
		if ((bytes_little(bytes, end - len, 2) & 0x38ff) == 0x10ff)
			return true;
	return bytes_little(bytes, end - 5, 1) == 0xe8;
}

/* BL, or BLR with or without authentication. */
static bool follows_arm64_call(struct span bytes, uint64_t end)
{
	uint64_t word = bytes_little(bytes, end - 4, 4);

	return (word & 0xfc000000) == 0x94000000 ||
	       (word & 0xfefff000) == 0xd63f0000;
}

bool elf_may_follow_call(const struct elf *elf, uint64_t vaddr)
{
	uint64_t last;

	if (!elf_vaddr_to_offset(elf, vaddr - 1, &last))
		return true;
	if (elf->image.machine == ELF_EM_X86_64)
		return follows_x86_call(elf->image.bytes, last + 1);
	return elf->image.machine != ELF_EM_AARCH64 ||
	       follows_arm64_call(elf->image.bytes, last + 1);
}

bool elf_code_shares_first_page(const struct elf *elf)
{
	bool first = true;

	for (uint32_t i = 0; i < elf->image.segment_count; i++) {
		struct elf_segment segment = elf_segment(&elf->image, i);

		if (is_code(segment))
			return !first && segment.offset < ELF_PAGE;
		first = first && segment.type != ELF_PT_LOAD;
	}
	return false;
}

bool elf_is_fixed(const struct elf *elf)
{
	return elf->image.type == ELF_ET_EXEC;
}

uint64_t elf_code_hash(const struct elf *elf)
{
	for (uint32_t i = 0; i < elf->image.segment_count; i++) {
		struct elf_segment segment = elf_segment(&elf->image, i);
		/* The file header may be in it, and stripping changes that. */
		size_t header = segment.offset ? 0 : 64;

		if (is_code(segment))
			return hash_stable(span_from(
				bytes_slice(elf->image.bytes, segment.offset,
					    segment.file_size),
				header));
	}
	return 0;
}
