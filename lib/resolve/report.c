#include "lib/folded/notes.h"
#include "lib/io/diag.h"
#include "lib/object/stripped/xz.h"
#include "lib/resolve/sources.h"

#define PATHS_SHOWN 3

/* What follows the list of paths. */
static const char *const messages[PROBLEM_COUNT] = {
	[PROBLEM_MISSING] = "missing or unreadable; keeping the recorded names "
			    "(--debug-dir finds a copy)",
	[PROBLEM_CHANGED] = "changed since the recording; keeping the recorded "
			    "names (--debug-dir finds a copy)",
	[PROBLEM_ANOTHER_FILE] =
		"not the very file that was recorded, and no build id can show "
		"it to be a copy; keeping the recorded names (--debug-dir "
		"vouches for the files in a folder)",
	[PROBLEM_FORMAT] = "not an ELF, Mach-O or PE file; keeping the "
			   "recorded names",
	[PROBLEM_DEBUG_ONLY] = "only the debug file is here, and file offsets "
			       "need the binary too; keeping the recorded "
			       "names",
	[PROBLEM_STALE_PDB] = "the PDB belongs to another build; keeping the "
			      "recorded names",
	[PROBLEM_KIND] = "no \"# module\" record with a kind of address that "
			 "fits; keeping the recorded names",
	[PROBLEM_NO_MAPPING] = "run-time addresses with no mapping; keeping "
			       "the recorded names (--server asks the process)",
	[PROBLEM_OTHER_KERNEL] = "recorded on another kernel or boot; keeping "
				 "the recorded names (--kallsyms takes a copy "
				 "of its /proc/kallsyms)",
	[PROBLEM_UNKNOWN_KERNEL] =
		"the recording does not say which kernel it is from; keeping "
		"the recorded names (--kallsyms takes a copy of its "
		"/proc/kallsyms)",
	[PROBLEM_HIDDEN_KERNEL] = "the kernel's addresses are hidden; keeping "
				  "the recorded names (record and symbolize as "
				  "root, or lower kernel.kptr_restrict)",
	[PROBLEM_MINI_DEBUG_INFO] =
		"the symbols in .gnu_debugdata cannot be read",
	[PROBLEM_NO_SYMBOLIZER] =
		"its debug info needs llvm-symbolizer; no inlined functions or "
		"lines (install LLVM, or name one with --symbolizer)",
	[PROBLEM_DAMAGED_DEBUG_INFO] = "its debug info is damaged; inlined "
				       "functions and lines may be missing",
	[PROBLEM_UNREAD_DEBUG_INFO] =
		"this llvm-symbolizer cannot read its debug info; inlined "
		"functions and lines are missing (a later LLVM or libdw may)",
	[PROBLEM_SHARED_DEBUG_INFO] =
		"the file that dwz moved some of its debug info to is missing; "
		"no inlined functions or lines (--debug-dir finds a copy)",
	[PROBLEM_SPLIT_DEBUG_INFO] = "the .dwo or .dwp files with its debug "
				     "info are missing; no inlined functions",
	[PROBLEM_DROPPED_CODE] =
		"llvm-symbolizer answers from code that the linker dropped; "
		"some inlined functions and lines are missing",
	[PROBLEM_NO_DEBUGINFOD] = "not fetched, as DEBUGINFOD_URLS needs "
				  "libdebuginfod (install it)",
	[PROBLEM_FETCH_FAILED] =
		"not fetched, as no server in DEBUGINFOD_URLS could be asked",
	[PROBLEM_FETCH_TIMED_OUT] = "not fetched in time from DEBUGINFOD_URLS "
				    "(--timeout allows longer)",
	[PROBLEM_SYMBOLIZER] =
		"failed or passed --timeout; no inlined functions or lines",
};

static void add_path(struct strtab *paths, const struct module *module,
		     bool whole)
{
	struct span path = span_of(module->path);
	struct buf name = { 0 };

	if (path.len)
		buf_add(&name, whole ? path : span_base_name(path));
	else
		buf_printf(&name, "module %08x", (unsigned)module->key);
	strtab_intern(paths, buf_span(&name));
	buf_deinit(&name);
}

/* "/srv/app, /srv/a.so, /srv/b.so and 4 more" */
static void add_list(struct buf *out, struct strtab *paths)
{
	uint32_t *order = strtab_order(paths);

	for (size_t i = 0; i < paths->count && i < PATHS_SHOWN; i++)
		buf_printf(out, "%s%.*s", i ? ", " : "",
			   SPAN_ARG(strtab_get(paths, order[i])));
	if (paths->count > PATHS_SHOWN)
		buf_printf(out, " and %u more",
			   (unsigned)paths->count - PATHS_SHOWN);
	free(order);
}

/* Replaces `list` with the modules that have the problem. False if none has. */
static bool list_modules(struct buf *list, const struct targets *targets,
			 enum problem problem, bool whole_paths)
{
	struct strtab paths = { 0 };

	for (size_t i = 1; i < targets->count; i++)
		if (targets->at[i].problem == problem ||
		    targets->at[i].fetch_problem == problem)
			add_path(&paths, targets->at[i].module, whole_paths);
	list->len = 0;
	add_list(list, &paths);
	strtab_deinit(&paths);
	return list->len;
}

void report_problems(const struct targets *targets,
		     const struct resolve_options *options)
{
	struct buf list = { 0 };

	for (enum problem problem = 1; problem < PROBLEM_COUNT; problem++) {
		if (!list_modules(&list, targets, problem, true))
			continue;
		if (problem == PROBLEM_SYMBOLIZER)
			diag_warn("%s: %s %s", buf_string(&list),
				  options->symbolizer, messages[problem]);
		else if (problem == PROBLEM_MINI_DEBUG_INFO)
			diag_warn("%s: %s: %s", buf_string(&list),
				  messages[problem], xz_failure());
		else
			diag_warn("%s: %s", buf_string(&list),
				  messages[problem]);
	}
	buf_deinit(&list);
}

void record_problems(const struct targets *targets, struct profile *profile)
{
	struct buf list = { 0 };

	for (enum problem problem = 1; problem < PROBLEM_COUNT; problem++) {
		/* The remedy is for the one who ran the command. */
		struct span text = span_of(messages[problem]);

		if (list_modules(&list, targets, problem, false))
			folded_warn(profile, "unnamed", "%s: %s%.*s",
				    buf_string(&list),
				    problem == PROBLEM_SYMBOLIZER
					    ? "the symbolizer "
					    : "",
				    SPAN_ARG(span_head(text,
						       span_find(text, " ("))));
	}
	buf_deinit(&list);
}
