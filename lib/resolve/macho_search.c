/* Finds a Mach-O file and its dSYM bundle. Either is enough by itself. */
#include "lib/object/macho.h"
#include "lib/resolve/binary.h"

#include "lib/os/os.h"

static enum problem try_file(struct buf *path, struct span id,
			     struct macho *macho, struct span *file)
{
	struct span bytes;
	enum problem problem;

	if (!os_map(buf_string(path), &bytes))
		return PROBLEM_MISSING;
	problem = problem_of(macho_read(macho, bytes, id));
	if (problem)
		os_unmap(bytes);
	else
		*file = bytes;
	return problem;
}

/*
 * The debug info of "Foo.app/Contents/MacOS/Foo" is in a bundle beside the file
 * or beside one of its folders: "Foo.app.dSYM/Contents/Resources/DWARF/Foo".
 */
static bool try_bundles(struct binary *binary, struct span owner,
			struct span id, struct macho *debug)
{
	struct span name = span_base_name(owner);
	struct buf *path = &binary->debug_path;

	for (int level = 0; level < 4 && owner.len; level++) {
		size_t slash = span_find_last(owner, '/');

		path->len = 0;
		buf_add(path, owner);
		buf_str(path, ".dSYM/Contents/Resources/DWARF/");
		buf_add(path, name);
		if (!try_file(path, id, debug, &binary->debug_file))
			return true;
		owner = span_head(owner, slash == SPAN_NONE ? 0 : slash);
	}
	path->len = 0;
	return false;
}

static bool find_bundle(struct binary *binary, const struct target *target,
			struct span id, struct macho *debug)
{
	struct buf path = { 0 };
	bool found = false;

	for (size_t i = 0; !found && binary_candidate(target, i, &path); i++)
		found = try_bundles(binary, buf_span(&path), id, debug);
	buf_deinit(&path);
	return found;
}

static void use(struct binary *binary, const struct macho *macho)
{
	binary->base = macho->base;
	binary->arch = macho->arch;
	macho_add_symbols(macho, &binary->symbols);
}

enum problem macho_open(struct binary *binary, const struct target *target)
{
	struct buf path = { 0 }, id = { 0 };
	enum problem problem = PROBLEM_MISSING;
	struct macho macho;

	buf_str(&id, target->module->build_id);
	for (size_t i = 0; problem && binary_candidate(target, i, &path); i++) {
		enum problem result =
			try_file(&path, buf_span(&id), &macho, &binary->file);

		if (!result || !i)
			problem = result;
	}
	if (!problem) {
		use(binary, &macho);
		buf_add(&binary->path, buf_span(&path));
		id.len = 0;
		buf_hex_bytes(&id, macho.uuid);
	}
	if (!problem && macho.has_dwarf) {
		buf_add(&binary->debug_path, buf_span(&path));
	} else if (id.len &&
		   find_bundle(binary, target, buf_span(&id), &macho)) {
		use(binary, &macho);
		problem = PROBLEM_NONE;
	}
	if (problem)
		binary_close(binary);
	else
		symbols_finish(&binary->symbols);
	buf_deinit(&path);
	buf_deinit(&id);
	return problem;
}
