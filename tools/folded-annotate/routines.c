#include "routines.h"

#include "lib/profile/source.h"
#include "lib/resolve/llvm/llvm.h"

static struct span site_name(const struct target *target,
			     const struct site *site)
{
	if (site->count)
		return strtab_get(&target->strings,
				  target->calls[site->first].name);
	return site->made_name ? strtab_get(&target->strings, site->made_name)
			       : site->fallback;
}

static bool is_chosen(struct settings *s, const struct target *target,
		      const struct site *site)
{
	for (uint32_t i = 1; i < site->count; i++)
		if (choose_name(
			    s, strtab_get(&target->strings,
					  target->calls[site->first + i].name)))
			return true;
	return choose_name(s, site_name(target, site));
}

static bool starts_at(struct elf *elf, uint64_t vaddr, uint64_t wanted)
{
	uint64_t start;

	return elf_function_start(elf, vaddr, &start) && start == wanted;
}

/* From the symbols, or for a stripped function from the unwind tables. */
static bool find_bounds(struct binary *binary, const struct site *site,
			struct code_range *range)
{
	const struct symbol *symbol =
		symbols_find(binary_symbols(binary), site->vaddr);
	uint64_t last = site->vaddr;

	if (symbol && site->count) {
		range->start = symbol->start;
		range->end = symbol->end;
		return true;
	}
	if (!binary->is_elf ||
	    !elf_function_start(&binary->elf, last, &range->start))
		return false;
	for (uint64_t step = UINT64_C(1) << 31; step; step /= 2)
		if (starts_at(&binary->elf, last + step, range->start))
			last += step;
	range->end = last + 1;
	return true;
}

/* Recordings that are added together may each have a module for one file. */
static uint32_t routine_of(struct routines *r, uint32_t module,
			   const struct site *site, bool add)
{
	const struct target *target = &r->targets.at[module];
	struct binary *binary = &r->binaries[module];
	struct code_range range = { binary_path(binary), binary->arch, 0, 0 };
	struct buf key = { 0 };
	uint32_t id;

	if (!site->placed || !find_bounds(binary, site, &range))
		return PROFILE_NONE;
	buf_printf(&key, "%llx %s", (unsigned long long)range.start,
		   range.path);
	if (add)
		id = strtab_intern(&r->keys, buf_span(&key));
	else if (!strtab_find(&r->keys, buf_span(&key), &id))
		id = PROFILE_NONE;
	buf_deinit(&key);
	if (id == r->count) {
		r->at = mem_grow(r->at, &r->cap, r->count + 1, sizeof *r->at);
		r->at[r->count++] = (struct routine){ site_name(target, site),
						      range, module };
	}
	return id;
}

static const char *why_unusable(const struct target *target)
{
	switch (target->problem) {
	case PROBLEM_CHANGED:
	case PROBLEM_ANOTHER_FILE:
		return "is not the binary that was recorded; --debug-dir finds "
		       "a copy of that one";
	case PROBLEM_MISSING:
		return "is missing or unreadable; --debug-dir finds a copy";
	case PROBLEM_DEBUG_ONLY:
		return "is missing, and its debug file holds no code";
	default:
		return "is not a binary that can be disassembled";
	}
}

static bool open_module(struct routines *r, uint32_t module)
{
	struct target *target = &r->targets.at[module];
	struct binary *binary = &r->binaries[module];
	enum address_kind kind = target->module->kind;
	enum problem problem = kind >= ADDRESS_OFFSET && kind <= ADDRESS_RUNTIME
				       ? file_open_sites(binary, target)
				       : PROBLEM_KIND;

	/* The vDSO is in memory only. */
	if (!problem && !*binary_path(binary))
		problem = PROBLEM_KIND;
	if (!problem) {
		binary_name_sites(binary, target);
		binary_bound_sites(binary, target);
	}
	target->problem = problem;
	return !problem;
}

static bool is_usable(const struct target *target)
{
	return target->site_count && !target->module->inlined_by_perf &&
	       !target->problem;
}

/*
 * A wrong binary may hide the chosen function, whose name only it could give.
 * Returns whether any was reported.
 */
static bool report_unusable(struct routines *r, struct settings *s)
{
	bool reported = false;

	for (uint32_t i = 1; i < r->targets.count; i++) {
		const struct target *target = &r->targets.at[i];
		bool holds = false;

		if (!target->problem)
			continue;
		for (size_t k = 0; !holds && k < target->site_count; k++)
			holds = is_chosen(s, target, &target->sites[k]);
		if (!holds && (r->count || target->problem == PROBLEM_KIND ||
			       *target->module->path == '['))
			continue;
		diag_error("%s %s", target->module->path, why_unusable(target));
		reported = true;
	}
	return reported;
}

/* NULL for none. resolve_check_options has checked one that is given. */
static const char *find_symbolizer(struct buf *path, const struct settings *s)
{
	const char *given = s->naming.symbolizer;

	if (!given)
		return llvm_find(path) ? buf_string(path) : NULL;
	if (strcmp(given, "none") == 0)
		return NULL;
	return !strpbrk(given, "/\\") && os_find_program(path, given)
		       ? buf_string(path)
		       : given;
}

bool routines_init(struct routines *r, const struct profile *profile,
		   struct settings *s)
{
	struct targets *targets = &r->targets;

	*r = (struct routines){ .profile = profile, .naming = s->naming };
	llvm_prepare_environment();
	r->naming.symbolizer = find_symbolizer(&r->symbolizer, s);
	r->naming.terminal = os_mutex_new();
	targets_init(targets, profile, &r->naming);
	r->binaries = mem_alloc(targets->count, sizeof *r->binaries);
	r->of_site = mem_alloc(profile->frame_count, sizeof *r->of_site);
	for (uint32_t i = 1; i < targets->count; i++) {
		struct target *target = &targets->at[i];

		if (!is_usable(target) || !open_module(r, i))
			continue;
		for (size_t k = 0; k < target->site_count; k++)
			if (is_chosen(s, target, &target->sites[k]))
				routine_of(r, i, &target->sites[k], true);
	}
	for (uint32_t i = 1; i < targets->count; i++) {
		struct target *target = &targets->at[i];

		for (size_t k = 0; k < target->site_count; k++)
			r->of_site[target->sites + k - targets->sites] =
				is_usable(target)
					? routine_of(r, i, &target->sites[k],
						     false)
					: PROFILE_NONE;
	}
	diag_progress_end();
	return !report_unusable(r, s) || r->count;
}

void routines_deinit(struct routines *r)
{
	for (size_t i = 0; i < r->targets.count; i++)
		binary_close(&r->binaries[i]);
	targets_deinit(&r->targets);
	os_mutex_free(r->naming.terminal);
	buf_deinit(&r->symbolizer);
	strtab_deinit(&r->keys);
	free(r->binaries);
	free(r->of_site);
	free(r->at);
}

uint32_t routines_at(const struct routines *r, uint32_t node, uint64_t *vaddr)
{
	uint32_t frame = r->profile->tree.nodes[node].frame, site;

	if (!frame_has_site(r->profile, frame))
		return PROFILE_NONE;
	site = r->targets.site_of[frame];
	*vaddr = r->targets.sites[site].vaddr;
	return r->of_site[site];
}

/* The instructions are looked up as the sites of a profile of their own. */
void routines_origins(struct routines *r, const struct routine *routine,
		      const struct disassembly *code, struct profile *origins,
		      struct ids *nodes)
{
	const struct module *module = r->targets.at[routine->module].module;
	uint32_t binary = profile_module(origins, module), index, frame;
	struct profile addresses;
	struct targets targets;
	struct target *target;

	profile_init(&addresses);
	index = profile_module(&addresses, module);
	frame = profile_frame(&addresses, routine->name);
	for (size_t i = 0; i < code->count; i++)
		profile_locate(&addresses, frame, index, code->at[i].address);
	targets_init(&targets, &addresses, &r->naming);
	target = &targets.at[index];
	for (size_t i = 0; i < code->count; i++) {
		target->sites[i].placed = true;
		target->sites[i].vaddr = target->sites[i].address;
	}
	binary_name_sites(&r->binaries[routine->module], target);
	for (size_t i = 0; i < code->count; i++) {
		const struct site *site = &target->sites[i];
		uint32_t node = PROFILE_ROOT;

		for (uint32_t k = 0; k < site->count; k++) {
			struct call call = target->calls[site->first + k];

			frame = profile_frame(
				origins,
				strtab_get(&target->strings, call.name));
			frame = profile_at_line(
				origins, frame, binary,
				strtab_get(&target->strings, call.file),
				call.line);
			node = profile_child(origins, node, frame);
		}
		ids_push(nodes, node);
	}
	targets_deinit(&targets);
	profile_deinit(&addresses);
}
