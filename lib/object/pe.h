/* Windows programs and their PDBs. The spans point into the file. */
#pragma once

#include "lib/base/buf.h"
#include "lib/base/hash/strtab.h"
#include "lib/object/symbols.h"

struct pe {
	uint64_t base;
	uint32_t timestamp, image_size, age;
	bool has_dwarf, underscores;
	struct span guid, pdb_path; /* empty without a CodeView record */
	struct span sections, entries, names;
};

/* False when the bytes are not a PE file. */
bool pe_read(struct pe *pe, struct span file);
/* Appends the PDB's GUID and age, as a module's build id has them. */
void pe_add_build_id(const struct pe *pe, struct buf *out);
/* Appends the time stamp and size, as its "code-id" has them. */
void pe_add_code_id(const struct pe *pe, struct buf *out);
/* Adds the functions of the COFF symbol table, which MinGW keeps. */
void pe_add_symbols(const struct pe *pe, struct symbols *out,
		    struct strtab *short_names);

/* An incremental link keeps the GUID and raises the age. */
struct pdb_id {
	struct span guid; /* 16 bytes; empty when the bytes are not a PDB */
	uint32_t age;
};

struct pdb_id pdb_read_id(struct span file);
