#include "rules.h"

#include "collapse-perf/data/verify.h"

#include "lib/object/build_id.h"

#define CACHE_SIZE 16384

struct binary_rules {
	struct elf elf;
	struct cfi *cfi; /* NULL if the file cannot be used */
	enum cfi_machine machine;
};

/* Valid while the address space has this version. */
struct cached_rule {
	uint64_t address,
		version; /* the lowest bit of `version`: interrupted */
	const struct cfi_rule *rule;
};

void rules_deinit(struct unwind_rules *rules)
{
	for (size_t i = 0; i < rules->binary_count; i++) {
		if (!rules->binaries[i])
			continue;
		cfi_close(rules->binaries[i]->cfi);
		elf_close(&rules->binaries[i]->elf);
		free(rules->binaries[i]);
	}
	free(rules->binaries);
	free(rules->cache);
	strtab_deinit(&rules->missing);
}

/* Every process on a kernel has the same vDSO, so ours may do. */
static bool open_vdso(const struct unwind_rules *rules, struct span id,
		      struct elf *elf)
{
	struct span release = buf_span(&rules->facts->release);
	struct buf running = { 0 };
	bool same;

	if (!elf_open_own_vdso(elf))
		return false;
	same = id.len ? build_id_matches(id, buf_span(&elf->build_id))
		      : running_release(&running) &&
				(!release.len ||
				 span_equal(release, buf_span(&running)));
	buf_deinit(&running);
	return same;
}

/* The verifier judges the file again once the whole recording is known. */
static bool open_file(const struct unwind_rules *rules, const struct dso *dso,
		      uint32_t pid, struct elf *elf)
{
	struct buf id = { 0 };
	enum verdict verdict = judge_early(rules->facts, dso, &id);
	bool found = dso_open(dso, buf_string(&id), verdict, pid,
			      &rules->options->resolve.dirs, elf) ||
		     (span_is(dso->path, "[vdso]") &&
		      open_vdso(rules, buf_span(&id), elf));

	buf_deinit(&id);
	return found;
}

static struct binary_rules *binary_of(struct unwind_rules *rules,
				      const struct unwind_process *process,
				      uint32_t index)
{
	struct dso *dso = &rules->dsos->at[index];
	struct binary_rules *binary;

	rules->binaries =
		mem_grow(rules->binaries, &rules->binary_cap, (size_t)index + 1,
			 sizeof(struct binary_rules *));
	while (rules->binary_count <= index)
		rules->binaries[rules->binary_count++] = NULL;
	if (rules->binaries[index])
		return rules->binaries[index];
	binary = rules->binaries[index] = mem_alloc(1, sizeof *binary);
	binary->machine = process->machine;
	if (open_file(rules, dso, process->pid, &binary->elf))
		binary->cfi = cfi_open(&binary->elf, process->machine);
	if (binary->cfi)
		dso->unwound_with = &binary->elf;
	else
		strtab_intern(&rules->missing, dso->path);
	return binary;
}

/* A JIT may map its code from a file that is no binary, as .NET does. */
static bool is_generated(const struct dso *dso)
{
	return dso->identity.kind == DSO_JIT || perf_module_is_jit(dso->path) ||
	       span_starts(dso->path, "/memfd:");
}

struct code_address rules_locate(struct unwind_rules *rules,
				 const struct unwind_process *process,
				 uint64_t address)
{
	const struct mapping *mapping = space_find(process->space, address);
	struct code_address code = { .vaddr = address };
	struct binary_rules *binary;

	if (!mapping)
		return code;
	code.dso = &rules->dsos->at[mapping->dso];
	if (code.dso->identity.kind == DSO_JIT)
		return code;
	binary = binary_of(rules, process, mapping->dso);
	if (binary->cfi && binary->machine == process->machine &&
	    elf_offset_to_vaddr(&binary->elf, address - mapping->bias,
				&code.vaddr)) {
		code.elf = &binary->elf;
		code.cfi = binary->cfi;
	}
	return code;
}

/*
 * Nothing says that a missing binary kept frame pointers, and following one
 * through it could skip a caller.
 */
static const struct cfi_rule *look_up(struct unwind_rules *rules,
				      const struct unwind_process *process,
				      uint64_t address, bool interrupted)
{
	static const struct cfi_rule unmapped = { .kind = CFI_STUCK };
	static const struct cfi_rule missing = { .kind = CFI_STUCK,
						 .plausible = true };
	struct code_address code =
		rules_locate(rules, process, address - !interrupted);

	if (code.cfi)
		return cfi_rule_at(code.cfi, code.vaddr + !interrupted,
				   interrupted);
	if (!code.dso)
		return &unmapped;
	return is_generated(code.dso) ? cfi_frame_pointer_rule(process->machine)
				      : &missing;
}

const struct cfi_rule *rules_find(struct unwind_rules *rules,
				  const struct unwind_process *process,
				  uint64_t address, bool interrupted)
{
	uint64_t version = process->space->version << 1 | interrupted;
	struct cached_rule *cached;

	if (!rules->cache)
		rules->cache = mem_alloc(CACHE_SIZE, sizeof *rules->cache);
	cached = &rules->cache[(address ^ address >> 14 ^ version << 3) %
			       CACHE_SIZE];
	if (!cached->rule || cached->address != address ||
	    cached->version != version)
		*cached = (struct cached_rule){ address, version,
						look_up(rules, process, address,
							interrupted) };
	return cached->rule;
}
