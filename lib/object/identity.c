#include "lib/object/identity.h"

bool identity_stamp(struct span path, struct os_stamp *stamp)
{
	struct buf name = { 0 };
	bool known;
	int fd;

	*stamp = (struct os_stamp){ 0 };
	buf_add(&name, path);
	fd = os_open_regular(buf_string(&name));
	known = fd >= 0 && os_file_stamp(fd, stamp);
	if (fd >= 0)
		os_close(fd);
	buf_deinit(&name);
	return known;
}

/* An overlay file system uses the high bits of an inode number for itself. */
bool identity_inodes_differ(struct os_stamp a, struct os_stamp b)
{
	return (a.inode && b.inode && (uint32_t)a.inode != (uint32_t)b.inode) ||
	       (a.generation && b.generation && a.generation != b.generation);
}

enum verdict identity_by_stamp(struct span path, struct os_stamp recorded,
			       uint64_t latest)
{
	struct os_stamp found;

	if (!identity_stamp(path, &found))
		return VERDICT_MISSING;
	if (identity_inodes_differ(recorded, found))
		return VERDICT_ANOTHER_FILE;
	return recorded.modified && found.modified > recorded.modified &&
			       found.modified <= latest
		       ? VERDICT_CHANGED
		       : VERDICT_SAME;
}

enum verdict identity_by_origin(const struct module *module, const char *path)
{
	struct os_stamp found, successor,
		recorded = { .inode = module->inode.value };
	struct span original = span_of(module->path);
	bool deleted = span_take_last(&original, " (deleted)");

	identity_stamp(span_of(path), &found);
	if (module->changed ||
	    (deleted && !*module->build_id && !module->code_hash.known)) {
		identity_stamp(original, &successor);
		if (found.inode == successor.inode)
			return VERDICT_CHANGED;
	}
	return !*module->build_id && strcmp(path, module->path) == 0 &&
			       identity_inodes_differ(recorded, found)
		       ? VERDICT_ANOTHER_FILE
		       : VERDICT_SAME;
}

enum verdict identity_of_pe(const struct module *module, const struct pe *pe)
{
	const char *wanted =
		*module->build_id ? module->build_id : module->code_id;
	struct buf found = { 0 };
	bool same;

	if (*module->build_id)
		pe_add_build_id(pe, &found);
	else if (*module->code_id)
		pe_add_code_id(pe, &found);
	same = strlen(wanted) == found.len;
	/* A code id may be in upper case. Digits have this bit already. */
	for (size_t i = 0; same && i < found.len; i++)
		same = (wanted[i] | 0x20) == found.ptr[i];
	buf_deinit(&found);
	return same ? VERDICT_SAME : VERDICT_CHANGED;
}

enum verdict identity_by_votes(size_t named, size_t mismatched)
{
	return mismatched * 10 > named ? VERDICT_CHANGED : VERDICT_SAME;
}

bool identity_name_is_real(struct span name)
{
	return !span_starts(name, "[") && !span_starts(name, "0x") &&
	       !span_starts(name, "fun_") && !span_has(name, "???") &&
	       !span_is(name, "EntryPoint") && !span_is(name, "_init") &&
	       !span_ends(name, "@plt");
}

/* `symbol` may be NULL, and `name` may be "image`function". */
static bool is_called(const struct symbols *table, const struct symbol *symbol,
		      struct span name)
{
	size_t quote = span_find_char(name, '`');

	return symbol && (symbols_any_alias_is(table, symbol, name) ||
			  (quote != SPAN_NONE &&
			   symbols_any_alias_is(table, symbol,
						span_from(name, quote + 1))));
}

bool identity_name_is_borrowed(const struct symbols *table,
			       const struct witness *w)
{
	const struct symbol *below = symbols_below(table, w->vaddr);

	return w->placed && below && !below->open && w->vaddr >= below->end &&
	       identity_name_is_real(w->name) &&
	       is_called(table, below, w->name);
}

static bool name_matches(const struct symbols *table, const struct witness *w)
{
	/* A return address was named before 1 was taken from it. */
	return w->placed &&
	       (is_called(table, symbols_find(table, w->vaddr), w->name) ||
		is_called(table, symbols_find(table, w->vaddr + 1), w->name) ||
		identity_name_is_borrowed(table, w));
}

/*
 * With no id or hash, the file must agree with every recorded name, have code
 * at nearly all of the addresses, and have calls before most return addresses.
 * A few never follow a call, as under a signal handler, and some recorders do
 * not subtract the 1.
 */
enum verdict identity_by_contents(const struct module *module,
				  const struct elf *elf,
				  const struct symbols *table,
				  const struct witness *witnesses, size_t count)
{
	double calling = 0, astray = 0;
	size_t outside = 0;

	if (*module->build_id || (!elf && *module->code_id))
		return VERDICT_SAME;
	if (elf && module->code_hash.known)
		return module->code_hash.value == elf_code_hash(elf)
			       ? VERDICT_SAME
			       : VERDICT_CHANGED;
	for (size_t i = 0; i < count; i++) {
		const struct witness *w = &witnesses[i];

		if (identity_name_is_real(w->name) && table->len &&
		    !name_matches(table, w))
			return VERDICT_CHANGED;
		outside += !w->placed;
		if (!elf || !w->placed || w->calling <= 0)
			continue;
		calling += w->calling;
		if (!elf_may_follow_call(elf, w->vaddr + 1) &&
		    !elf_may_follow_call(elf, w->vaddr))
			astray += w->calling;
	}
	if (outside > count / 8 && module->kind != ADDRESS_RUNTIME)
		return VERDICT_CHANGED;
	return astray <= calling / 4 ? VERDICT_SAME : VERDICT_CHANGED;
}
