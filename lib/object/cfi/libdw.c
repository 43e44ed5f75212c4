/* Reads rules from .eh_frame and .debug_frame, with libdw. */
#include "lib/object/cfi/private.h"

#include "lib/base/mem.h"
#include "lib/object/elf_image.h"
#include "lib/os/os.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

struct cfi_tables {
	struct elf *elf;
	Elf *memory;
	Dwarf_CFI *eh_frame;
	/* Opened only when .eh_frame lacks an address: it may be compressed. */
	bool debug_sought;
	int debug_fd;
	Dwarf *debug;
};

bool cfi_has_tables(void)
{
	return true;
}

struct cfi_tables *cfi_tables_open(struct elf *elf)
{
	struct cfi_tables *tables = mem_alloc(1, sizeof *tables);

	elf_version(EV_CURRENT);
	tables->elf = elf;
	tables->debug_fd = -1;
	tables->memory =
		elf_memory((char *)elf->image.bytes.ptr, elf->image.bytes.len);
	if (tables->memory)
		tables->eh_frame = dwarf_getcfi_elf(tables->memory);
	return tables;
}

void cfi_tables_close(struct cfi_tables *tables)
{
	dwarf_cfi_end(tables->eh_frame);
	elf_end(tables->memory);
	dwarf_end(tables->debug);
	if (tables->debug_fd >= 0)
		os_close(tables->debug_fd);
	free(tables);
}

static bool has_debug_frame(const struct elf_image *image)
{
	return elf_section_named(image, ".debug_frame").bytes.len ||
	       elf_section_named(image, ".zdebug_frame").bytes.len;
}

/* By path, as libdw writes to the headers of the sections that it unpacks. */
static Dwarf_CFI *debug_frame(struct cfi_tables *tables)
{
	struct elf *elf = tables->elf;

	if (!tables->debug_sought) {
		struct buf *path = &elf->path;

		tables->debug_sought = true;
		if (!has_debug_frame(&elf->image)) {
			elf_seek_debug(elf);
			path = has_debug_frame(&elf->debug) ? &elf->debug_path
							    : NULL;
		}
		if (path && path->len)
			tables->debug_fd = os_open_regular(buf_string(path));
		if (tables->debug_fd >= 0)
			tables->debug =
				dwarf_begin(tables->debug_fd, DWARF_C_READ);
	}
	return tables->debug ? dwarf_getcfi(tables->debug) : NULL;
}

static bool add_expression(struct cfi_draft *draft, const Dwarf_Op *ops,
			   size_t count, struct cfi_expression *out)
{
	if (!count || count > (size_t)(CFI_MAX_OPS - draft->op_count))
		return false;
	*out = (struct cfi_expression){ draft->op_count, (uint8_t)count };
	for (size_t i = 0; i < count; i++)
		draft->ops[draft->op_count++] =
			(struct cfi_op){ ops[i].atom, ops[i].number,
					 ops[i].number2 };
	return true;
}

static bool read_cfa(Dwarf_Frame *frame, struct cfi_draft *draft)
{
	Dwarf_Op *ops;
	size_t count;

	if (dwarf_frame_cfa(frame, &ops, &count) != 0)
		return false;
	if (count != 1 || ops->atom != DW_OP_bregx)
		return add_expression(draft, ops, count,
				      &draft->rule.cfa_expression);
	draft->rule.cfa_register = (uint8_t)ops->number;
	draft->rule.cfa_offset = (int64_t)ops->number2;
	return ops->number < CFI_REGISTERS;
}

/* `ops` says where the register is: most often the CFA, plus a constant. */
static bool add_saved(struct cfi_draft *draft, unsigned number,
		      const Dwarf_Op *ops, size_t count)
{
	struct cfi_saved *saved = &draft->saved[draft->rule.saved_count++];
	uint8_t last = ops[count - 1].atom;
	uint64_t offset = count == 2 ? ops[1].number : 0;

	saved->number = (uint8_t)number;
	if (ops->atom == DW_OP_call_frame_cfa &&
	    (count == 1 || (count == 2 && last == DW_OP_plus_uconst))) {
		saved->offset = (int32_t)offset;
		return (uint64_t)saved->offset == offset;
	}
	saved->is_value = last == DW_OP_stack_value || last == DW_OP_regx;
	return add_expression(draft, ops, count - (last == DW_OP_stack_value),
			      &saved->expression);
}

/*
 * libdw calls many an unsaved register undefined, rbx among them, though it is
 * preserved. So only an undefined return address counts: it marks the root.
 */
static enum cfi_kind read_rule(Dwarf_Frame *frame, struct cfi_abi abi,
			       struct cfi_draft *draft)
{
	int returns =
		dwarf_frame_info(frame, NULL, NULL, &draft->rule.interrupts);
	Dwarf_Op room[3], *ops;
	size_t count;

	if (returns < 0 || returns >= CFI_REGISTERS ||
	    dwarf_frame_register(frame, returns, room, &ops, &count) != 0)
		return CFI_STUCK;
	if (!count && ops)
		return CFI_ROOT;
	draft->rule.return_register = (uint8_t)returns;
	if (!read_cfa(frame, draft) ||
	    (count && !add_saved(draft, (unsigned)returns, ops, count)))
		return CFI_STUCK;
	for (int i = 0; i < abi.register_count; i++) {
		if (i == returns || (i == abi.sp && !draft->rule.interrupts))
			continue;
		if (dwarf_frame_register(frame, i, room, &ops, &count) != 0 ||
		    (count && !add_saved(draft, (unsigned)i, ops, count)))
			return CFI_STUCK;
	}
	return CFI_EXACT;
}

bool cfi_tables_find(struct cfi_tables *tables, enum cfi_machine machine,
		     uint64_t vaddr, struct cfi_draft *draft)
{
	Dwarf_Frame *frame;

	if (dwarf_cfi_addrframe(tables->eh_frame, vaddr, &frame) != 0 &&
	    dwarf_cfi_addrframe(debug_frame(tables), vaddr, &frame) != 0)
		return false;
	draft->rule.kind = read_rule(frame, cfi_abi_of(machine), draft);
	free(frame);
	return true;
}
