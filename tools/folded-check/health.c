#include "health.h"

#include "lib/base/mem.h"
#include "lib/names/names.h"

/* The default of kernel.perf_event_max_stack. */
#define PERF_MAX_STACK 127

/*
 * Where processes and threads begin, without leading underscores. The list goes
 * on down to main, since a C library without frame pointers hides what lies
 * above it, and that loses nothing of the program.
 */
static const char *const entry_names[] = {
	"main",
	"start",
	"start_thread",
	"start_context",
	"start_wqthread",
	"pthread_start",
	"pthread_wqthread",
	"clone",
	"clone3",
	"dl_main",
	"dl_sysdep_start",
	"libc_init_first",
	"run_exit_handlers",
	"execute_native_thread_routine",
	"RtlUserThreadStart",
	"BaseThreadInitThunk",
	"LdrInitializeThunk",
	"node::Start",
};
static const char *const entry_prefixes[] = {
	"libc_start_",	  "dl_start",	       "GI___clone",
	"runtime.goexit", "runtime.mstart",    "runtime.mcall",
	"runtime.rt0_go", "runtime.morestack", "runtime.systemstack",
};
static const char *const entry_suffixes[] = { "::main", "::_M_run",
					      "thread_start" };
/* Without their debug symbols, these start threads from unnamed functions. */
static const char *const thread_starters[] = { "[libc.so", "[libc-",
					       "[libpthread", "[libstdc++",
					       "[ld-" };

static bool any(bool (*test)(struct span, const char *), struct span name,
		const char *const *words, size_t count)
{
	while (count)
		if (test(name, words[--count]))
			return true;
	return false;
}

#define ANY(test, name, words) any(test, name, words, COUNT_OF(words))

/* "dyld`start", "main (app.c:80)" and "__libc_start_main@@GLIBC_2.34" count. */
static bool is_entry(struct span name)
{
	size_t module = span_find_char(name, '`');

	if (module != SPAN_NONE)
		name = span_from(name, module + 1);
	if (span_ends(name, ")"))
		name = span_head(name, span_find(name, " ("));
	while (span_take(&name, "_"))
		;
	return ANY(span_is, name, entry_names) ||
	       ANY(span_starts, name, entry_prefixes) ||
	       ANY(span_ends, name, entry_suffixes);
}

/* A frame that a collapser adds, and that stands for no code. */
static bool is_label(struct span name)
{
	static const char *const labels[] = { UNSAMPLED,       "[truncated]",
					      "[waiting]",     "[preempted]",
					      "[interpreter]", "[other]" };

	return ANY(span_is, name, labels);
}

/* "[libz.so.1]", "[unknown]", "0x1f40", "app`???" or samply's "fun_1f40" */
static bool is_unnamed(struct span name, bool native, struct span *library)
{
	struct span rest = name;
	size_t module = span_find_char(name, '`');
	uint64_t address;

	*library = SPAN("");
	if (span_take(&rest, "[") && span_take_last(&rest, "]")) {
		if (span_is(rest, "unknown"))
			return true;
		*library = span_head(rest, span_find(rest, "+0x"));
		/* Other languages put labels in brackets: "[GC]". */
		return !span_is(*library, "vdso") && !is_label(name) &&
		       (native || span_has(rest, ".so") ||
			library->len < rest.len);
	}
	if (module != SPAN_NONE) {
		*library = span_head(name, module);
		name = span_from(name, module + 1);
	}
	if (span_is(name, "???"))
		return true;
	return (span_take(&name, "0x") ||
		(native && span_take(&name, "fun_") && name.len > 3)) &&
	       span_take_hex(&name, &address) && !name.len;
}

/* What is known of a stack from its root down to one node. */
struct path {
	uint32_t depth; /* machine frames: no inlined ones, no thread */
	bool rooted, user, from_starter;
	bool truncated; /* the unwinder says that it missed the root */
};

/* What a frame's name says of a stack. */
struct traits {
	bool entry, starter, label, truncated;
	char mark;
};

static struct traits traits_of(struct span name)
{
	return (struct traits){
		.entry = is_entry(name_unmarked(name)),
		.starter = ANY(span_starts, name, thread_starters),
		.label = is_label(name),
		.truncated = span_is(name, "[truncated]"),
		.mark = name_mark(name),
	};
}

static struct path extend(struct path path, struct traits frame)
{
	path.truncated |= frame.truncated;
	if (frame.label)
		return path;
	path.rooted |= frame.entry || path.from_starter;
	/* The name of a process may come first. */
	path.from_starter = path.depth < 2 && frame.starter;
	path.depth += frame.mark != 'i';
	path.user |= frame.mark != 'k';
	return path;
}

static void measure_roots(const struct profile *profile,
			  struct health_options options, struct health *health)
{
	const struct tree *tree = &profile->tree;
	struct path *paths = mem_dense(tree->node_count, sizeof *paths);
	struct traits *traits = mem_alloc(profile->frame_count, sizeof *traits);

	for (uint32_t f = 0; f < profile->frame_count; f++)
		traits[f] = traits_of(profile_name(profile, f));
	for (uint32_t i = 1; i < tree->node_count; i++) {
		const struct node *node = &tree->nodes[i];

		if (node->parent == PROFILE_ROOT &&
		    span_is(profile_name(profile, node->frame), UNSAMPLED)) {
			health->unsampled += node->self;
			continue;
		}
		if (!options.threads || node->parent != PROFILE_ROOT ||
		    traits[node->frame].label)
			paths[i] = extend(paths[node->parent],
					  traits[node->frame]);
		if (paths[i].depth <= 1)
			health->single += node->self;
		if (paths[i].truncated)
			health->truncated += node->self;
		/* A kernel thread has no user frames to lose. */
		if (paths[i].truncated || !options.guess_roots ||
		    paths[i].rooted || (paths[i].depth && !paths[i].user))
			continue;
		health->cut += node->self;
		if (paths[i].depth >= PERF_MAX_STACK)
			health->too_deep += node->self;
	}
	free(traits);
	free(paths);
}

static void measure_names(const struct profile *profile, bool native,
			  struct health *health)
{
	const struct tree *tree = &profile->tree;
	uint64_t *self = mem_alloc(profile->frame_count, sizeof *self);
	/* By library, of which there are no more than frames. */
	uint64_t *sums = mem_alloc(profile->frame_count, sizeof *sums);
	struct strtab libraries = { 0 };
	uint64_t most = 0;

	for (uint32_t i = 1; i < tree->node_count; i++)
		self[tree->nodes[i].frame] += tree->nodes[i].self;
	for (uint32_t f = 0; f < profile->frame_count; f++) {
		struct span name = name_unmarked(profile_name(profile, f));
		struct span library;
		uint64_t sum;

		if (!self[f] || !is_unnamed(name, native, &library))
			continue;
		health->unnamed += self[f];
		sum = sums[strtab_intern(&libraries, library)] += self[f];
		if (sum > most || (sum == most &&
				   span_compare(library, health->module) > 0)) {
			most = sum;
			health->module = library;
		}
	}
	strtab_deinit(&libraries);
	free(sums);
	free(self);
}

/* True if libc appears, a sign that bracketed names are those of binaries. */
static bool uses_c_library(const struct profile *profile)
{
	for (uint32_t f = 0; f < profile->frame_count; f++) {
		struct span name = profile_name(profile, f);

		if (span_starts(name, "__libc_") ||
		    ANY(span_starts, name, thread_starters))
			return true;
	}
	return false;
}

struct health health_measure(const struct profile *profile,
			     struct health_options options)
{
	struct health health = { .module = SPAN("") };

	measure_roots(profile, options, &health);
	measure_names(profile, options.native || uses_c_library(profile),
		      &health);
	return health;
}
