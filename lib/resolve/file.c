/* Finds a module's file, and places its addresses in it. */
#include "lib/resolve/binary.h"
#include "lib/resolve/sources.h"

#include "lib/object/build_id.h"

/* Every process on a kernel has the same vDSO, so ours will do. */
static bool open_own_vdso(struct elf *elf, const struct target *target)
{
	struct span id = span_of(target->module->build_id);

	if (!elf_open_own_vdso(elf))
		return false;
	if (id.len ? build_id_matches(id, buf_span(&elf->build_id))
		   : kernel_release_matches(target))
		return true;
	elf_close(elf);
	return false;
}

enum problem file_open_elf(struct binary *binary, const struct target *target,
			   bool elsewhere)
{
	const struct module *module = target->module;
	const struct strings *dirs = &target->options->dirs;
	struct elf_query query = { .path = module->path,
				   .build_id = module->build_id,
				   .dirs = dirs->at,
				   .dir_count = dirs->len,
				   .elsewhere = elsewhere,
				   .fetched = target->fetched.ptr,
				   .pid = module->pid.value,
				   .inode = module->inode.value };
	enum verdict result = elf_open(&binary->elf, &query);

	if (result != VERDICT_SAME && !elsewhere &&
	    strcmp(module->path, "[vdso]") == 0 &&
	    open_own_vdso(&binary->elf, target))
		result = VERDICT_SAME;
	if (result != VERDICT_SAME)
		return problem_of(result);
	binary->is_elf = true;
	binary->base = elf_base(&binary->elf);
	return PROBLEM_NONE;
}

static enum problem open_any(struct binary *binary, struct target *target)
{
	enum problem elf = file_open_elf(binary, target, false), macho, pe;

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

	if (strcmp(target->module->recorder, "samply") != 0 ||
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
	bool relative = target->module->kind == ADDRESS_RELATIVE;
	bool offsets = target->module->kind == ADDRESS_OFFSET ||
		       (relative && elf && samply_wrote_offsets(elf, target));

	if (target->module->kind == ADDRESS_RUNTIME &&
	    !(elf && elf_is_fixed(elf)))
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

/* Memory that never was a file, and macOS's libraries, which are in a cache. */
static bool has_no_file(struct span path)
{
	return !path.len || span_starts(path, "[") ||
	       span_starts(path, "//anon") || span_starts(path, "/memfd:") ||
	       span_starts(path, "/System/") ||
	       span_is(path, "/usr/lib/dyld") ||
	       (span_starts(path, "/usr/lib/") && span_ends(path, ".dylib"));
}

/* The sites must have been placed. */
static enum problem check_contents(struct binary *binary,
				   const struct target *target)
{
	struct witness *all = mem_alloc(target->site_count, sizeof *all);
	enum verdict verdict;
	size_t count = 0;

	for (size_t i = 0; i < target->site_count; i++)
		if (site_is_open(&target->sites[i]))
			all[count++] = witness_of(&target->sites[i]);
	verdict = identity_by_contents(
		target->module, binary->is_elf ? &binary->elf : NULL,
		binary_cached_symbols(binary, target->options->cache_folder),
		all, count);
	free(all);
	return problem_of(verdict);
}

/* Places the sites, and judges the file by them. Closes it if it is wrong. */
static enum problem check_binary(struct binary *binary, struct target *target)
{
	enum problem problem = PROBLEM_NONE;

	if (!binary->elf.live)
		problem = problem_of(identity_by_origin(
			target->module, binary->is_elf ? binary_path(binary)
						       : target->module->path));
	if (!problem)
		problem = place_sites(binary, target);
	if (!problem)
		problem = check_contents(binary, target);
	if (problem)
		binary_close(binary);
	return problem;
}

enum problem file_open_sites(struct binary *binary, struct target *target)
{
	enum problem problem;

	*binary = (struct binary){ 0 };
	/* With no id to choose by, the user's copy is the likelier one. */
	if (!*target->module->build_id && target->options->dirs.len &&
	    !file_open_elf(binary, target, true) &&
	    !check_binary(binary, target))
		return PROBLEM_NONE;
	problem = open_any(binary, target);
	return problem ? problem : check_binary(binary, target);
}

void file_name_sites(struct target *target)
{
	struct span path = span_of(target->module->path);
	struct binary binary;
	enum problem problem = file_open_sites(&binary, target);

	if (!problem) {
		binary_name_sites(&binary, target);
		binary_bound_sites(&binary, target);
		binary_close(&binary);
	} else if (!path.len && target->module->kind == ADDRESS_RUNTIME) {
		target->problem = PROBLEM_NO_MAPPING;
	} else if (problem != PROBLEM_MISSING || !has_no_file(path)) {
		target->problem = problem;
	}
}
