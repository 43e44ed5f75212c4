#include "modules.h"

#include "lib/io/diag.h"
#include "lib/names/names.h"

#define UNSAFE_SHOWN 3

/* Notes the file's build id or code hash, so that a later change shows. */
static bool identify_file(const struct dso *dso, struct buf *id,
			  struct module *module)
{
	struct elf_query query = { .path = dso->path.ptr };
	struct elf elf;

	if (elf_open(&elf, &query) != VERDICT_SAME)
		return false;
	buf_add(id, buf_span(&elf.build_id));
	if (!id->len)
		module->code_hash = KNOWN(elf_code_hash(&elf));
	elf_close(&elf);
	return true;
}

static void add_kernel_fields(const struct dsos *dsos, const struct dso *dso,
			      struct module *module)
{
	const struct dso *kernel = &dsos->at[dsos->kernel];
	struct span anchor = kernel->path;

	module->kind = ADDRESS_KERNEL;
	if (span_take(&anchor, KERNEL_PATH) && anchor.len) {
		module->anchor = anchor.ptr;
		module->anchor_address = KNOWN(kernel->identity.address);
	}
	if (dso->identity.kind == DSO_KERNEL_MODULE)
		module->start = KNOWN(dso->identity.address);
}

static void warn_unsafe(struct data_modules *modules, struct span path,
			enum verdict verdict)
{
	uint32_t known = modules->unsafe.count;

	/* Such as "[vsyscall]", which never was a file. */
	if (!span_starts(path, "/") || span_starts(path, "/memfd:") ||
	    strtab_intern(&modules->unsafe, path) != known ||
	    known >= UNSAFE_SHOWN)
		return;
	diag_warn("%.*s %s, and the recording has no build id by which to find "
		  "a copy; its frames stay unnamed (perf record --buildid-mmap "
		  "keeps every id)",
		  SPAN_ARG(path),
		  verdict == VERDICT_MISSING
			  ? "is missing or unreadable"
			  : "has changed since it was recorded, or was a "
			    "container's");
}

static uint32_t make_module(struct data_modules *modules, const struct dso *dso,
			    struct buf *id)
{
	const struct data_verifier *verifier = modules->verifier;
	enum verdict verdict = verifier_judge(verifier, dso, id);
	enum dso_kind kind = dso->identity.kind;
	struct profile *profile = &modules->c->profile;
	struct module module = {
		.kind = kind == DSO_JIT ? ADDRESS_JIT : ADDRESS_OFFSET,
		.path = dso_path(dso).ptr,
		.no_demangle = modules->c->name_flags & NAME_NO_DEMANGLE,
	};

	if (verdict != VERDICT_SAME) {
		warn_unsafe(modules, dso->path, verdict);
		return 0;
	}
	if (kind == DSO_FILE && !id->len && !identify_file(dso, id, &module))
		return 0;
	if (dso_is_kernel(dso))
		add_kernel_fields(verifier->dsos, dso, &module);
	if (kind != DSO_FILE && kind != DSO_JIT)
		module.release = profile_string(
			profile, buf_span(&verifier->facts->release));
	module.build_id = buf_string(id);
	return profile_module(profile, &module);
}

uint32_t modules_get(struct data_modules *modules, uint32_t index)
{
	const struct dso *dso = &modules->verifier->dsos->at[index];
	enum dso_kind kind = dso->identity.kind;
	struct buf id = { 0 };
	uint32_t module = 0;

	if (kind == DSO_NONE || kind == DSO_KERNEL_SYMBOL ||
	    map64_get(&modules->by_dso, index, &module))
		return module;
	module = make_module(modules, dso, &id);
	map64_set(&modules->by_dso, index, module);
	buf_deinit(&id);
	return module;
}

void modules_deinit(struct data_modules *modules)
{
	if (modules->unsafe.count > UNSAFE_SHOWN)
		diag_warn("other files that have changed or gone: %u",
			  (unsigned)modules->unsafe.count - UNSAFE_SHOWN);
	map64_deinit(&modules->by_dso);
	strtab_deinit(&modules->unsafe);
}
