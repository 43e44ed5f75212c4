/* Finds a PE file, and makes sure that its PDB is of the same build. */
#include "lib/resolve/binary.h"

static enum problem try_file(struct buf *path, const struct target *target,
			     struct pe *pe, struct span *file)
{
	enum problem problem = PROBLEM_FORMAT;
	struct span bytes;

	if (!os_map(buf_string(path), &bytes))
		return PROBLEM_MISSING;
	if (pe_read(pe, bytes))
		problem = problem_of(identity_of_pe(target->module, pe));
	if (problem)
		os_unmap(bytes);
	else
		*file = bytes;
	return problem;
}

static enum problem try_pdb(struct span folder, struct span name,
			    const struct pe *pe)
{
	enum problem problem = PROBLEM_MISSING;
	struct buf path = { 0 };
	struct span bytes;

	buf_add(&path, folder);
	buf_add(&path, name);
	if (os_map(buf_string(&path), &bytes)) {
		struct pdb_id id = pdb_read_id(bytes);

		problem = span_equal(id.guid, pe->guid) && id.age == pe->age
				  ? PROBLEM_NONE
				  : PROBLEM_STALE_PDB;
		os_unmap(bytes);
	}
	buf_deinit(&path);
	return problem;
}

/*
 * llvm-symbolizer takes the PDB beside the program, or else the one that the
 * program names, and does not check that it is the right one.
 */
static enum problem check_pdb(struct span program, const struct pe *pe)
{
	struct span folder =
		span_head(program, program.len - span_base_name(program).len);
	enum problem problem;

	if (!pe->pdb_path.len)
		return PROBLEM_MISSING;
	problem = try_pdb(folder, span_base_name(pe->pdb_path), pe);
	if (problem == PROBLEM_MISSING)
		problem = try_pdb(SPAN(""), pe->pdb_path, pe);
	return problem;
}

enum problem pe_open(struct binary *binary, struct target *target)
{
	enum problem problem = PROBLEM_MISSING, pdb;
	struct buf path = { 0 };
	struct pe pe;

	for (size_t i = 0; problem && binary_candidate(target, i, &path); i++) {
		enum problem result =
			try_file(&path, target, &pe, &binary->file);

		if (!result || !i)
			problem = result;
	}
	if (!problem) {
		buf_add(&binary->path, buf_span(&path));
		binary->base = pe.base;
		pe_add_symbols(&pe, &binary->symbols, &binary->made_names);
		symbols_finish(&binary->symbols);
		pdb = check_pdb(buf_span(&path), &pe);
		binary->pdb = pdb == PROBLEM_NONE;
		if (pdb == PROBLEM_STALE_PDB)
			target->problem = pdb;
		else if (binary->pdb || pe.has_dwarf)
			buf_add(&binary->debug_path, buf_span(&path));
	}
	buf_deinit(&path);
	return problem;
}
