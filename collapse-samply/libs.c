#include "libs.h"

#include "lib/names/names.h"

static enum lib_kind kind_of(struct span name)
{
	if (span_starts(name, "[kernel.kallsyms]"))
		return LIB_KERNEL;
	if ((span_starts(name, "perf-") && span_ends(name, ".map")) ||
	    (span_starts(name, "jit-") && span_ends(name, ".dump")))
		return LIB_JIT;
	/* Pseudo-libraries for JIT code, on Windows and from simpleperf. */
	if (span_is(name, "JS JIT") || span_is(name, "CoreCLR JIT") ||
	    span_is(name, "JIT app cache"))
		return LIB_JIT;
	return LIB_FILE;
}

static void add_lib(struct libs *libs, const json_t *row)
{
	struct lib lib = {
		.name = json_text(json_member(row, "name")),
		.path = json_text(json_member(row, "path")),
		.debug_name = json_text(json_member(row, "debugName")),
		.debug_path = json_text(json_member(row, "debugPath")),
		.breakpad_id = json_text(json_member(row, "breakpadId")),
		.code_id = json_text(json_member(row, "codeId")),
		.arch = json_text(json_member(row, "arch")),
	};

	if (!lib.name.len)
		lib.name = span_base_name(lib.path);
	lib.kind = kind_of(lib.name);
	libs->at =
		mem_grow(libs->at, &libs->cap, libs->len + 1, sizeof *libs->at);
	libs->at[libs->len++] = lib;
}

bool libs_read(struct libs *libs, struct json_doc *doc)
{
	struct json_items rows;

	json_items_init(&rows, doc, json_member(doc->root, "libs"), "\"libs\"");
	while (json_items_next(&rows))
		add_lib(libs, rows.item);
	json_items_deinit(&rows);
	return !doc->in->failed;
}

void libs_deinit(struct libs *libs)
{
	for (size_t i = 0; i < libs->len; i++)
		free(libs->at[i].ranges);
	free(libs->at);
	strtab_deinit(&libs->names);
}

/* The hex digits of an id, in lower case. samply writes zeros for none. */
static void add_id(struct buf *out, struct span id)
{
	bool known = false;

	for (size_t i = 0; i < id.len; i++) {
		int digit = char_hex(id.ptr[i]);

		if (digit >= 0)
			buf_hex(out, (uint64_t)digit);
		known |= digit > 0;
	}
	if (!known)
		out->len = 0;
}

static bool is_pe(const struct lib *lib)
{
	static const char *const endings[] = { ".pdb", ".exe", ".dll", ".sys",
					       ".PDB", ".EXE", ".DLL", ".SYS" };

	/* samply names the architecture everywhere but on Linux. */
	for (size_t i = 0; i < COUNT_OF(endings); i++)
		if (span_ends(lib->debug_name, endings[i]) &&
		    (lib->arch.len || !span_starts(lib->path, "/") ||
		     !span_equal(lib->debug_name, lib->name)))
			return true;
	return false;
}

uint32_t lib_module(struct lib *lib, struct collapse *c)
{
	struct module module = {
		.kind = ADDRESS_RELATIVE,
		.path = lib->path.ptr,
		.recorder = "samply",
		.no_demangle = c->name_flags & NAME_NO_DEMANGLE,
	};
	struct buf id = { 0 }, code_id = { 0 };

	if (lib->module)
		return lib->module;
	module.arch = profile_string(&c->profile, lib->arch);
	if (is_pe(lib)) {
		add_id(&id, lib->breakpad_id);
		add_id(&code_id, lib->code_id);
		module.debug_path =
			profile_string(&c->profile, lib->debug_path);
	} else if (lib->code_id.len) {
		add_id(&id, lib->code_id);
	} else if (lib->arch.len) {
		add_id(&id, span_head(lib->breakpad_id, UUID_DIGITS));
	}
	module.build_id = buf_string(&id);
	module.code_id = buf_string(&code_id);
	lib->module = profile_module(&c->profile, &module);
	buf_deinit(&id);
	buf_deinit(&code_id);
	return lib->module;
}
