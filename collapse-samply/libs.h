/* The libraries of one profile, and the symbols that samply saved for them. */
#pragma once

#include "lib/codec/json.h"
#include "lib/collapse/collapse.h"

/* A Breakpad id is a UUID and then an age. */
#define UUID_DIGITS 32

struct symbol_range;

enum lib_kind {
	LIB_FILE,
	LIB_KERNEL,
	LIB_JIT, /* JIT code, with synthetic addresses */
};

/* One library. Its strings belong to the JSON document. */
struct lib {
	enum lib_kind kind;
	struct span name, path, debug_name, debug_path;
	struct span breakpad_id, code_id, arch;
	/* Private. */
	uint32_t module, named_by;
	struct symbol_range *ranges;
	size_t range_count, range_cap;
};

/* Zeroed, it is empty. */
struct libs {
	struct lib *at;
	size_t len, cap;
	struct strtab names;
};

bool libs_read(struct libs *libs, struct json_doc *doc);
void libs_deinit(struct libs *libs);

/* The module that tells symbolize which file this is. */
uint32_t lib_module(struct lib *lib, struct collapse *c);

/* Reads a .syms.json file. False, with the cause reported, if it is bad. */
bool libs_read_symbols(struct libs *libs, const char *path);
/* The same for the one beside the profile at `path`, if there is one. */
bool libs_find_symbols(struct libs *libs, const char *path);
/* Finds the saved symbol at an address, as an index in `names`. */
bool libs_symbol(const struct libs *libs, const struct lib *lib,
		 uint64_t address, uint32_t *name);
