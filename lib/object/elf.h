/*
 * ELF files of either class and byte order. They are untrusted: every size and
 * offset is checked, and a damaged part reads as absent. Nothing here prints.
 */
#pragma once

#include "lib/base/buf.h"
#include "lib/base/hash/strtab.h"
#include "lib/object/object.h"
#include "lib/object/symbols.h"

/* A file's offsets and addresses agree below this, wherever it is loaded. */
#define ELF_PAGE 4096

/* One file's bytes, with its header decoded. */
struct elf_image {
	struct span bytes;
	bool wide, big_endian, mapped;
	uint16_t type, machine;
	uint64_t segments_at, sections_at;
	uint32_t segment_count, section_count, names_index;
};

/* A program or library, with its separate debug file. */
struct elf {
	struct buf path;     /* of the file that was found */
	struct buf build_id; /* lower-case hex; empty if it has none */
	bool debug_only;     /* no code, and so no file offsets */
	bool live;	     /* found through /proc/PID, not at its path */
	/* After elf_symbols: it has a .gnu_debugdata that cannot be read. */
	bool mini_unread;
	/* Private. */
	struct elf_image image, debug, shared;
	struct buf shared_path, shared_id;
	const char *fetched;
	struct buf mini; /* .gnu_debugdata, unpacked */
	struct buf root; /* "/proc/PID/root" of a process that maps it */
	struct go_table *go;
	struct elf_bounds *bounds;
	struct buf recorded_path, debug_path;
	const char *const *dirs;
	size_t dir_count;
	struct symbols symbols;
	struct strtab made_names;
	bool debug_sought, symbols_read, go_sought, shared_sought;
};

struct elf_query {
	const char *path;     /* a final " (deleted)" is ignored */
	const char *build_id; /* lower-case hex; NULL or "" accepts any */
	/* Further folders to search. They must outlive the struct elf. */
	const char *const *dirs;
	size_t dir_count;
	const char *fetched; /* the same for libdebuginfod's cache; or NULL */
	bool elsewhere;	     /* pass over the path itself */
	/* A process that maps the file and may still live, and its inode; or 0.
	 */
	uint64_t pid, inode;
};

/*
 * Opens the file at the path if it has the wanted build id, or else a copy that
 * has: the one that the process maps, perf's under ~/.debug, or one in `dirs`
 * or /usr/lib/debug. Only after VERDICT_SAME is there anything to close.
 */
enum verdict elf_open(struct elf *elf, const struct elf_query *query);
/* Reads bytes that must outlive `elf`. False when they are not ELF. */
bool elf_init_memory(struct elf *elf, struct span bytes);
/* Opens the running kernel's vDSO. False on a system that has none. */
bool elf_open_own_vdso(struct elf *elf);
void elf_close(struct elf *elf);

/* Through the PT_LOAD that holds the byte. False when none does. */
bool elf_offset_to_vaddr(const struct elf *elf, uint64_t offset,
			 uint64_t *vaddr);
bool elf_vaddr_to_offset(const struct elf *elf, uint64_t vaddr,
			 uint64_t *offset);
/* The address of the first PT_LOAD, to which "relative" addresses are added. */
uint64_t elf_base(const struct elf *elf);
/* Whether `vaddr` lies in an executable segment. */
bool elf_is_code(const struct elf *elf, uint64_t vaddr);
/*
 * False only when no call instruction ends just before `vaddr`, which is known
 * on x86-64 and arm64.
 */
bool elf_may_follow_call(const struct elf *elf, uint64_t vaddr);
/*
 * Whether the code is in the first page but not the first PT_LOAD, as lld
 * links.
 */
bool elf_code_shares_first_page(const struct elf *elf);
/* Not position-independent: its run-time addresses are its vaddrs. */
bool elf_is_fixed(const struct elf *elf);
/*
 * Stands in for the build id of a file that has none, as a module's field
 * "code-hash". It reads all the code, and is the same on every system.
 */
uint64_t elf_code_hash(const struct elf *elf);

/*
 * The functions of .symtab, .dynsym, the separate debug file, .gnu_debugdata,
 * Go's table and the PLT ("puts@plt"), by vaddr. Read on the first call; lasts
 * until elf_close.
 */
const struct symbols *elf_symbols(struct elf *elf);

/* The table that elf_symbols reads; empty unless it needs just one. */
struct elf_symtab {
	const char *path; /* of the file itself, or of its debug file */
	size_t count;
	struct span names;
};

struct elf_symtab elf_symtab(struct elf *elf);
/* Spares elf_symbols its work, given what symbols_save made of its result. */
bool elf_restore_symbols(struct elf *elf, struct span saved);
/*
 * Finds the start of the function that holds `vaddr` in the unwind tables,
 * which stripping leaves in place. False where they describe no function.
 */
bool elf_function_start(struct elf *elf, uint64_t vaddr, uint64_t *start);
/*
 * Finds the function that a profiler printed as `name` (a frame's name) and as
 * starting at `printed`, which may be a vaddr, a file offset or a run-time
 * address: they agree in their low 12 bits. Returns at how many addresses such
 * a function starts, with the lowest in *vaddr. Each call scans the table.
 */
size_t elf_find_function(struct elf *elf, struct span name, uint64_t printed,
			 uint64_t *vaddr);
/* The file that holds its DWARF: itself or the separate one. NULL if none. */
const char *elf_dwarf_path(struct elf *elf);
/* That file. Call it only where there is one. */
const struct elf_image *elf_dwarf_image(struct elf *elf);
/* Whether that file leaves some of its DWARF to .dwo files, as far as it shows.
 */
bool elf_names_dwo_files(struct elf *elf);

/* The file to which dwz moved the DWARF that several binaries share. */
struct elf_shared {
	bool needed;
	const char *build_id;
	const char *path; /* NULL if it was not found */
	const struct elf_image *image;
};

struct elf_shared elf_shared_dwarf(struct elf *elf);
/* The lowest address of any code; 0 if the file does not say. */
uint64_t elf_code_start(const struct elf *elf);
/* Appends the build id among this system's notes, as /sys/kernel/notes. */
void elf_notes_build_id(struct span notes, struct buf *out);
