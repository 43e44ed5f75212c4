#include "modules.h"

#include "lib/io/diag.h"
#include "lib/names/names.h"
#include "lib/object/build_id.h"

#define UNSAFE_SHOWN 3

/*
 * Notes the file's build id or code hash, so that a later change shows, and the
 * process through which it was found. False if nothing identifies it.
 */
static bool identify_file(const struct data_modules *modules,
			  const struct dso *dso, enum verdict verdict,
			  struct buf *id, struct module *module)
{
	struct elf elf;

	if (!dso_open(dso, buf_string(id), verdict, dso->pid,
		      &modules->options->resolve.dirs, &elf))
		return id->len;
	if (elf.live)
		module->pid = KNOWN(dso->pid);
	module->changed =
		verdict != VERDICT_SAME && !elf.live && !elf.build_id.len;
	if (!id->len)
		buf_add(id, buf_span(&elf.build_id));
	if (!id->len)
		module->code_hash = KNOWN(elf_code_hash(&elf));
	elf_close(&elf);
	return true;
}

/* A recording that was cut short has lost its release, but may be of this boot.
 */
static const char *release_of(const struct data_modules *modules)
{
	const struct data_verifier *verifier = modules->verifier;
	struct buf release = { 0 };
	const char *kept;

	buf_add(&release, buf_span(&verifier->facts->release));
	if (!release.len && verifier->original)
		running_release(&release);
	kept = profile_string(&modules->c->profile, buf_span(&release));
	buf_deinit(&release);
	return kept;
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

	if (kind == DSO_FILE &&
	    !identify_file(modules, dso, verdict, id, &module)) {
		if (verdict != VERDICT_SAME)
			warn_unsafe(modules, dso->path, verdict);
		return 0;
	}
	if (dso_is_kernel(dso))
		add_kernel_fields(verifier->dsos, dso, &module);
	if (kind != DSO_FILE && kind != DSO_JIT)
		module.release = release_of(modules);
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

bool modules_refute(const struct profile *profile, uint32_t module,
		    const struct dso *dso)
{
	const struct module *final = &profile->modules[module];
	const struct elf *used = dso->unwound_with;
	struct buf running = { 0 };
	bool other;

	if (!used)
		return false;
	if (!module)
		return true;
	if (*final->build_id)
		return !build_id_matches(span_of(final->build_id),
					 buf_span(&used->build_id));
	other = dso->identity.kind == DSO_VDSO && *final->release &&
		running_release(&running) &&
		!span_is(buf_span(&running), final->release);
	buf_deinit(&running);
	return other;
}

void modules_deinit(struct data_modules *modules)
{
	if (modules->unsafe.count > UNSAFE_SHOWN)
		diag_warn("other files that have changed or gone: %u",
			  (unsigned)modules->unsafe.count - UNSAFE_SHOWN);
	map64_deinit(&modules->by_dso);
	strtab_deinit(&modules->unsafe);
}
