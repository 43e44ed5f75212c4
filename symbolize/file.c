/* Finds a module's file, makes sure that it is the recorded one, and reads it.
 */
#include "binary.h"
#include "read_file.h"
#include "sources.h"

#include "lib/build_id.h"

/* "7ffc1a5f0000-7ffc1a5f2000 r-xp 00000000 00:00 0      [vdso]" */
static struct span own_vdso(void)
{
	struct buf maps = { 0 };
	struct span rest, line, vdso = SPAN("");
	uint64_t start, end;

	read_file("/proc/self/maps", &maps);
	rest = buf_span(&maps);
	while (span_take_until(&rest, '\n', &line))
		if (span_ends(line, "  [vdso]") &&
		    span_take_hex(&line, &start) && span_take(&line, "-") &&
		    span_take_hex(&line, &end) && span_starts(line, " r"))
			/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
			vdso = (struct span){ (const char *)(uintptr_t)start,
					      (size_t)(end - start) };
	buf_deinit(&maps);
	return vdso;
}

/* Every process on a kernel has the same vDSO, so ours will do. */
static bool open_own_vdso(struct elf *elf, const struct target *target)
{
	struct span id = span_of(target->module->build_id);

	if (!elf_init_memory(elf, own_vdso()))
		return false;
	if (id.len ? build_id_matches(id, buf_span(&elf->build_id))
		   : kernel_release_matches(target))
		return true;
	elf_close(elf);
	return false;
}

static enum problem open_elf(struct binary *binary, const struct target *target)
{
	const struct module *module = target->module;
	const struct strings *dirs = &target->settings->dirs;
	struct elf_query query = { module->path, module->build_id, dirs->at,
				   dirs->len };
	enum elf_result result = elf_open(&binary->elf, &query);

	if (result != ELF_FOUND && strcmp(module->path, "[vdso]") == 0 &&
	    open_own_vdso(&binary->elf, target))
		result = ELF_FOUND;
	if (result != ELF_FOUND)
		return result == ELF_MISSING   ? PROBLEM_MISSING
		       : result == ELF_CHANGED ? PROBLEM_CHANGED
					       : PROBLEM_FORMAT;
	binary->is_elf = true;
	binary->base = elf_base(&binary->elf);
	return PROBLEM_NONE;
}

static enum problem open_any(struct binary *binary, struct target *target)
{
	enum problem elf = open_elf(binary, target), macho, pe;

	if (!elf)
		return PROBLEM_NONE;
	macho = macho_open(binary, target);
	if (!macho)
		return PROBLEM_NONE;
	pe = pe_open(binary, target);
	if (!pe)
		return PROBLEM_NONE;
	return macho == PROBLEM_CHANGED || pe == PROBLEM_CHANGED
		       ? PROBLEM_CHANGED
		       : elf;
}

/*
 * Where lld has put code in a file's first page, samply 0.13 writes file
 * offsets as relative addresses. The reading that finds more code wins, so that
 * a samply without the fault is understood too.
 */
static bool samply_wrote_offsets(const struct elf *elf,
				 const struct target *target)
{
	size_t as_offset = 0, as_relative = 0;

	if (!target_field_is(target, "recorder", "samply") ||
	    !elf_code_shares_first_page(elf))
		return false;
	for (size_t i = 0; i < target->site_count; i++) {
		uint64_t address = target->sites[i].address, vaddr;

		as_offset += elf_offset_to_vaddr(elf, address, &vaddr) &&
			     elf_is_code(elf, vaddr);
		as_relative += elf_is_code(elf, elf_base(elf) + address);
	}
	return as_offset >= as_relative;
}

/* Turns the addresses of the open sites into those of the file. */
static enum problem place_sites(struct binary *binary, struct target *target)
{
	const struct elf *elf = binary->is_elf ? &binary->elf : NULL;
	bool relative = target_is(target, "relative");
	bool offsets = target_is(target, "offset") ||
		       (relative && elf && samply_wrote_offsets(elf, target));

	if (target_is(target, "runtime") && !(elf && elf_is_fixed(elf)))
		return PROBLEM_NO_MAPPING;
	if (offsets && !elf)
		return PROBLEM_KIND;
	if (offsets && elf->debug_only)
		return PROBLEM_DEBUG_ONLY;
	for (size_t i = 0; i < target->site_count; i++) {
		struct site *site = &target->sites[i];

		site->vaddr = site->address + (relative ? binary->base : 0);
		site->placed =
			site_is_open(site) &&
			(!offsets || elf_offset_to_vaddr(elf, site->address,
							 &site->vaddr)) &&
			(!elf || elf_is_code(elf, site->vaddr));
	}
	return PROBLEM_NONE;
}

/* False for what recorders make up, and for stubs, which perf misnames. */
static bool is_real_name(struct span name)
{
	return !span_starts(name, "[") && !span_starts(name, "0x") &&
	       !span_starts(name, "fun_") && !span_has(name, "???") &&
	       !span_is(name, "EntryPoint") && !span_is(name, "_init") &&
	       !span_ends(name, "@plt");
}

static bool is_called(const struct symbols *table, uint64_t vaddr,
		      struct span name)
{
	const struct symbol *symbol = symbols_find(table, vaddr);
	size_t count = 0;
	size_t quote = span_find_char(name, '`');

	if (symbol)
		symbol = symbols_aliases(table, symbol, &count);
	for (size_t i = 0; i < count; i++)
		if (symbol_is_called(&symbol[i], name) ||
		    (quote != SPAN_NONE &&
		     symbol_is_called(&symbol[i], span_from(name, quote + 1))))
			return true;
	return false;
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
		/* A return address was named before 1 was taken from it. */
		if (is_real_name(site->fallback) && table->len &&
		    !(site->placed &&
		      (is_called(table, site->vaddr, site->fallback) ||
		       is_called(table, site->vaddr + 1, site->fallback))))
			return false;
	}
	return outside <= open / 8 || target_is(target, "runtime");
}

static bool is_recorded_file(struct binary *binary, const struct target *target)
{
	struct buf code_id = { 0 };
	uint64_t hash;
	bool has_id =
		*target->module->build_id ||
		(!binary->is_elf && target_field(target, "code-id", &code_id));

	buf_deinit(&code_id);
	if (has_id)
		return true;
	if (binary->is_elf && target_field_hex(target, "code-hash", &hash))
		return hash == elf_code_hash(&binary->elf);
	return agrees_with_names(binary, target);
}

/* Memory that never was a file, and macOS's libraries, which are in a cache. */
static bool has_no_file(struct span path)
{
	return !path.len || span_starts(path, "[") ||
	       span_starts(path, "//anon") || span_starts(path, "/memfd:") ||
	       span_starts(path, "/System/") ||
	       span_is(path, "/usr/lib/dyld") ||
	       (span_starts(path, "/usr/lib/") && span_ends(path, ".dylib"));
}

void file_name_sites(struct target *target)
{
	struct span path = span_of(target->module->path);
	struct binary binary = { 0 };
	enum problem problem = open_any(&binary, target);

	if (problem) {
		if (target_is(target, "runtime") && !path.len)
			target->problem = PROBLEM_NO_MAPPING;
		else if (!has_no_file(path))
			target->problem = problem;
		return;
	}
	problem = place_sites(&binary, target);
	if (!problem && !is_recorded_file(&binary, target))
		problem = PROBLEM_CHANGED;
	if (problem)
		target->problem = problem;
	else
		binary_name_sites(&binary, target);
	binary_close(&binary);
}
