#include "modules.h"

#include "lib/folded/folded.h"
#include "lib/names/names.h"
#include "lib/object/elf.h"

#define UNSAFE_SHOWN 3

static void add_hex_field(struct buf *fields, const char *name, uint64_t value)
{
	struct buf text = { 0 };

	buf_str(&text, "0x");
	buf_hex(&text, value);
	record_add(fields, name, buf_span(&text));
	buf_deinit(&text);
}

/* Lets symbolize notice a file that changes from now on. */
static bool identify_file(const struct data_object *object, struct buf *id,
			  struct buf *fields)
{
	struct elf_query query = { .path = object->path.ptr };
	struct elf elf;

	if (elf_open(&elf, &query) != OBJECT_FOUND)
		return false;
	buf_add(id, buf_span(&elf.build_id));
	if (!id->len)
		add_hex_field(fields, "code-hash", elf_code_hash(&elf));
	elf_close(&elf);
	return true;
}

static void add_kernel_fields(const struct data_objects *objects,
			      const struct data_object *object,
			      struct buf *fields)
{
	const struct data_object *kernel = &objects->at[objects->kernel];
	struct span anchor = kernel->path;

	if (span_take(&anchor, KERNEL_PATH) && anchor.len) {
		record_add(fields, "anchor", anchor);
		add_hex_field(fields, "anchor-address",
			      kernel->identity.address);
	}
	if (object->identity.kind == OBJECT_KERNEL_MODULE)
		add_hex_field(fields, "start", object->identity.address);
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

static bool describe(struct data_modules *modules,
		     const struct data_object *object, struct buf *id,
		     struct buf *fields)
{
	const struct data_verifier *verifier = modules->verifier;
	enum verdict verdict = verifier_judge(verifier, object, id);
	struct span release = buf_span(&verifier->facts->release);
	enum object_kind kind = object->identity.kind;

	if (verdict == VERDICT_CHANGED || verdict == VERDICT_MISSING) {
		warn_unsafe(modules, object->path, verdict);
		return false;
	}
	if (kind == OBJECT_FILE && !id->len &&
	    !identify_file(object, id, fields))
		return false;
	if (object_is_kernel(object))
		add_kernel_fields(verifier->objects, object, fields);
	if (kind != OBJECT_FILE && kind != OBJECT_JIT && release.len)
		record_add(fields, "release", release);
	if (modules->c->name_flags & NAME_NO_DEMANGLE)
		record_add(fields, "demangle", SPAN("no"));
	return true;
}

uint32_t modules_get(struct data_modules *modules, uint32_t index)
{
	const struct data_object *object =
		&modules->verifier->objects->at[index];
	enum object_kind kind = object->identity.kind;
	struct buf id = { 0 }, fields = { 0 };
	uint32_t module = 0;

	if (kind == OBJECT_NONE || kind == OBJECT_KERNEL_SYMBOL ||
	    map64_get(&modules->by_object, index, &module))
		return module;
	if (describe(modules, object, &id, &fields)) {
		struct module described = {
			.addr = object_is_kernel(object) ? "kernel"
				: kind == OBJECT_JIT	 ? "jit"
							 : "offset",
			.build_id = buf_string(&id),
			.path = object_path(object).ptr,
			.extra = buf_string(&fields),
		};

		module = profile_module(&modules->c->profile, &described);
	}
	map64_set(&modules->by_object, index, module);
	buf_deinit(&id);
	buf_deinit(&fields);
	return module;
}

void modules_deinit(struct data_modules *modules)
{
	if (modules->unsafe.count > UNSAFE_SHOWN)
		diag_warn("other files that have changed or gone: %u",
			  (unsigned)modules->unsafe.count - UNSAFE_SHOWN);
	map64_deinit(&modules->by_object);
	strtab_deinit(&modules->unsafe);
}
