#include "lib/resolve/llvm/llvm.h"

#include "lib/io/diag.h"
#include "lib/names/names.h"
#include "lib/os/os.h"

/* One run of the child: the addresses asked about, and all that it wrote. */
struct query {
	uint64_t *addresses;
	size_t count;
	size_t probes; /* 1 if the first is the address just below all code */
	struct buf reply;
	struct span unread;
	struct llvm_row *rows; /* of the address that was read last */
	size_t row_count;
};

/* Watches a running child, for progress and the timeout. */
struct monitor {
	const struct target *target;
	const struct query *query;
	size_t seen, answered; /* bytes, and the addresses among them */
	uint64_t last_heard;
};

/* False once the child has been silent too long, as when it opens a FIFO. */
static bool is_answering(void *arg)
{
	struct monitor *v = arg;
	const struct resolve_options *options = v->target->options;
	const struct buf *reply = &v->query->reply;
	uint64_t now = os_milliseconds();

	if (v->seen < reply->len)
		v->last_heard = now;
	for (; v->seen < reply->len; v->seen++)
		v->answered += v->seen && reply->ptr[v->seen] == '0' &&
			       reply->ptr[v->seen - 1] == '\n';
	os_mutex_lock(options->terminal);
	diag_progress(v->target->module->path, v->answered, v->query->count);
	os_mutex_unlock(options->terminal);
	return now - v->last_heard <= options->timeout / 1000000;
}

static void query_deinit(struct query *query)
{
	free(query->addresses);
	buf_deinit(&query->reply);
	free(query->rows);
}

static bool query_run(struct query *query, const struct target *target,
		      const struct debug_info *info, const char *functions)
{
	struct buf object = { 0 }, arch = { 0 }, addresses = { 0 };
	const char *argv[] = { target->options->symbolizer,
			       functions,
			       "--inlines",
			       "--addresses",
			       "--verbose",
			       "--no-demangle",
			       NULL, /* --obj */
			       NULL, /* --default-arch */
			       NULL };
	struct monitor monitor = { target, query,
				   .last_heard = os_milliseconds() };
	const char *colon = strrchr(info->path, ':');
	int status;

	/* With "=", no path can pass for an option. */
	buf_printf(&object, "--obj=%s", info->path);
	/* It takes a final ":arm64" for an architecture, so give it one. */
	if (colon && char_is_alpha(colon[1]))
		buf_printf(&object, ":%s", info->arch ? info->arch : "x86_64");
	argv[6] = buf_string(&object);
	if (info->arch) {
		buf_printf(&arch, "--default-arch=%s", info->arch);
		argv[7] = buf_string(&arch);
	}
	for (size_t i = 0; i < query->count; i++) {
		buf_str(&addresses, "0x");
		buf_hex(&addresses, query->addresses[i]);
		buf_char(&addresses, '\n');
	}
	status = os_exchange(argv, OS_SILENT, buf_span(&addresses),
			     &query->reply,
			     &(struct os_watch){ is_answering, &monitor });
	query->unread = buf_span(&query->reply);
	query->rows = mem_resize(NULL, MAX_INLINED, sizeof *query->rows);
	buf_deinit(&object);
	buf_deinit(&arch);
	buf_deinit(&addresses);
	return status == 0;
}

static bool query_next(struct query *query, size_t index)
{
	return llvm_take_reply(&query->unread, query->addresses[index],
			       query->rows, &query->row_count);
}

static bool needs_source_name(struct span symbol)
{
	struct buf name = { 0 };
	bool needs = name_from_pepper(&name, symbol) ||
		     span_has(symbol, RUST_CLOSURE);

	buf_deinit(&name);
	return needs;
}

/* It has a symbol and a line, and may be in a .dwo file that was not found. */
static bool is_doubtful(const struct llvm_row *row,
			const struct debug_info *info)
{
	return info->split && row->function.len && row->line &&
	       !row->described && !span_ends(row->file, ".S") &&
	       !span_ends(row->file, ".s");
}

/*
 * Validates the whole reply before any of it is used. Adds to `again`, unless
 * it is NULL, the addresses whose functions' short names are needed: all of
 * them if code that the linker dropped lies over the real code.
 */
static bool query_check(struct query *query, const struct debug_info *info,
			struct query *again)
{
	bool overlaps = false;

	for (size_t i = 0; i < query->count; i++) {
		bool found = overlaps;

		if (!query_next(query, i))
			return false;
		if (i < query->probes) {
			overlaps = query->rows[0].file.len;
			continue;
		}
		for (size_t k = 0; again && k < query->row_count; k++)
			found |= needs_source_name(query->rows[k].function) ||
				 is_doubtful(&query->rows[k], info);
		if (found)
			again->addresses[again->count++] = query->addresses[i];
	}
	query->unread = buf_span(&query->reply);
	return true;
}

/* Adds the calls of the rows. `source` has their short names, or is NULL. */
static enum problem add_calls(struct answers *answers,
			      const struct debug_info *info,
			      const struct query *query,
			      const struct llvm_row *source)
{
	const struct llvm_row *rows = query->rows;
	const struct llvm_row *outermost = &rows[query->row_count - 1];
	struct strtab *strings = &answers->strings;
	struct optional start = outermost->start;
	enum problem problem = PROBLEM_NONE;

	/* With no debug info it answers with the nearest symbol, however far.
	 */
	if (query->row_count == 1 && !outermost->file.len)
		return PROBLEM_NONE;
	/* With linker names it gives the symbol's start, not the debug info's.
	 */
	if (source)
		start = source[query->row_count - 1].start;
	if (start.known && start.value < info->code_start)
		return PROBLEM_DROPPED_CODE;
	if (source && is_doubtful(outermost, info) &&
	    !source[query->row_count - 1].function.len)
		problem = PROBLEM_SPLIT_DEBUG_INFO;
	for (size_t i = query->row_count; i--;) {
		struct answer_call call = { .line = rows[i].line };

		call.function = strtab_intern(strings, rows[i].function);
		if (source && needs_source_name(rows[i].function))
			call.source =
				strtab_intern(strings, source[i].function);
		if (call.line)
			call.file = strtab_intern(strings, rows[i].file);
		/* As when dwz has moved the name to another file. */
		if (!call.function && &rows[i] != outermost)
			problem = PROBLEM_UNREAD_DEBUG_INFO;
		answers_add_call(answers, call);
	}
	return problem;
}

static enum problem add_answers(struct answers *answers,
				const struct debug_info *info,
				struct query *query, struct query *again)
{
	enum problem problem = PROBLEM_NONE, found;
	size_t next = 0;

	for (size_t i = 0; i < query->count; i++) {
		const struct llvm_row *source = NULL;

		query_next(query, i);
		if (i < query->probes)
			continue;
		if (next < again->count &&
		    again->addresses[next] == query->addresses[i]) {
			query_next(again, next++);
			if (again->row_count == query->row_count)
				source = again->rows;
		}
		answers_start(answers, query->addresses[i]);
		if ((found = add_calls(answers, info, query, source)))
			problem = found;
	}
	return !problem && info->may_be_unread && !answers->call_count
		       ? PROBLEM_UNREAD_DEBUG_INFO
		       : problem;
}

/*
 * C++ and Rust need the linker's names, as DWARF's short ones lack the class.
 * Closures and Pepper need the short ones too. One child gives one kind, so
 * those addresses are asked about again. A PDB's short names are complete.
 */
enum problem llvm_answer(struct answers *answers, const struct target *target,
			 const struct debug_info *info,
			 const uint64_t *addresses, size_t count)
{
	size_t probes = info->code_start > 0;
	struct query query = {
		.addresses = mem_alloc(probes + count, sizeof *addresses),
		.count = probes + count,
		.probes = probes,
	};
	struct query again = { .addresses =
				       mem_alloc(count, sizeof *addresses) };
	enum problem problem = PROBLEM_SYMBOLIZER;

	if (probes)
		query.addresses[0] = info->code_start - 1;
	memcpy(query.addresses + probes, addresses, count * sizeof *addresses);
	if (query_run(&query, target, info,
		      info->pdb ? "--functions=short"
				: "--functions=linkage") &&
	    query_check(&query, info, info->pdb ? NULL : &again) &&
	    (!again.count ||
	     (query_run(&again, target, info, "--functions=short") &&
	      query_check(&again, info, NULL))))
		problem = add_answers(answers, info, &query, &again);
	query_deinit(&query);
	query_deinit(&again);
	return problem;
}
