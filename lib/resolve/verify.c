#include "lib/resolve/verify.h"

#include "lib/folded/folded.h"
#include "lib/os/os.h"

/* False for what recorders make up, and for stubs, which perf misnames. */
static bool is_real_name(struct span name)
{
	return !span_starts(name, "[") && !span_starts(name, "0x") &&
	       !span_starts(name, "fun_") && !span_has(name, "???") &&
	       !span_is(name, "EntryPoint") && !span_is(name, "_init") &&
	       !span_ends(name, "@plt");
}

/* By any of its names. `symbol` may be NULL, and `name` "image`function". */
static bool is_called(const struct symbols *table, const struct symbol *symbol,
		      struct span name)
{
	size_t quote = span_find_char(name, '`'), count = 0;

	if (symbol)
		symbol = symbols_aliases(table, symbol, &count);
	for (size_t i = 0; i < count; i++)
		if (symbol_is_called(&symbol[i], name) ||
		    (quote != SPAN_NONE &&
		     symbol_is_called(&symbol[i], span_from(name, quote + 1))))
			return true;
	return false;
}

bool verify_is_borrowed(const struct symbols *table, const struct site *site)
{
	const struct symbol *below = symbols_below(table, site->vaddr);

	return site->placed && below && !below->open &&
	       site->vaddr >= below->end && is_real_name(site->fallback) &&
	       is_called(table, below, site->fallback);
}

static bool agrees(const struct symbols *table, const struct site *site)
{
	/* A return address was named before 1 was taken from it. */
	return site->placed &&
	       (is_called(table, symbols_find(table, site->vaddr),
			  site->fallback) ||
		is_called(table, symbols_find(table, site->vaddr + 1),
			  site->fallback) ||
		verify_is_borrowed(table, site));
}

/*
 * With no id to go by, the file must agree with every name that the recording
 * has, and have code at nearly all of its addresses.
 */
static bool agrees_with_names(struct binary *binary,
			      const struct target *target)
{
	const struct symbols *table = binary_symbols(binary);
	size_t open = 0, outside = 0;

	for (size_t i = 0; i < target->site_count; i++) {
		const struct site *site = &target->sites[i];

		if (!site_is_open(site))
			continue;
		open++;
		outside += !site->placed;
		if (is_real_name(site->fallback) && table->len &&
		    !agrees(table, site))
			return false;
	}
	return outside <= open / 8 || target_is(target, "runtime");
}

/*
 * In another build, return addresses no longer follow calls. A few never do, as
 * under a signal handler, and some recorders leave the 1 on them.
 */
static bool agrees_with_calls(const struct elf *elf,
			      const struct target *target)
{
	double all = 0, astray = 0;

	for (size_t i = 0; i < target->site_count; i++) {
		const struct site *site = &target->sites[i];

		if (!site->placed || site->calling <= 0)
			continue;
		all += site->calling;
		if (!elf_may_follow_call(elf, site->vaddr + 1) &&
		    !elf_may_follow_call(elf, site->vaddr))
			astray += site->calling;
	}
	return astray <= all / 4;
}

static bool has_field(const struct target *target, const char *name)
{
	struct buf value = { 0 };
	bool found = target_field(target, name, &value);

	buf_deinit(&value);
	return found;
}

bool verify_contents(struct binary *binary, const struct target *target)
{
	uint64_t hash;

	if (*target->module->build_id ||
	    (!binary->is_elf && has_field(target, "code-id")))
		return true;
	if (binary->is_elf && target_field_hex(target, "code-hash", &hash))
		return hash == elf_code_hash(&binary->elf);
	return agrees_with_names(binary, target) &&
	       (!binary->is_elf || agrees_with_calls(&binary->elf, target));
}

/* 0 when it is unknown. */
static uint64_t inode_of(const char *path)
{
	int fd = os_open_regular(path);
	struct os_stamp stamp;

	if (fd < 0)
		return 0;
	if (!os_file_stamp(fd, &stamp))
		stamp.inode = 0;
	os_close(fd);
	return stamp.inode;
}

/* Whether `inode` is a file that took the recorded one's place. */
static bool is_replacement(const struct target *target, uint64_t inode)
{
	struct span path = span_of(target->module->path);
	bool deleted = span_take_last(&path, " (deleted)");
	bool has_id =
		*target->module->build_id || has_field(target, "code-hash");
	char *copy;
	bool same;

	if (!target_field_is(target, "changed", "1") && (!deleted || has_id))
		return false;
	copy = mem_string(path.ptr, path.len);
	same = inode == inode_of(copy);
	free(copy);
	return same;
}

enum problem verify_origin(const char *path, const struct target *target)
{
	const struct module *module = target->module;
	uint64_t recorded, inode = inode_of(path);

	if (is_replacement(target, inode))
		return PROBLEM_CHANGED;
	/* Overlay file systems use the high bits for themselves. */
	if (inode && !*module->build_id && strcmp(path, module->path) == 0 &&
	    record_u64(span_of(module->extra), "inode", &recorded) &&
	    recorded && (uint32_t)recorded != (uint32_t)inode)
		return PROBLEM_ANOTHER_FILE;
	return PROBLEM_NONE;
}
