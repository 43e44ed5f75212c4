/*
 * Chooses who answers for a binary's addresses: the cache, then libdw for ELF
 * files, then llvm-symbolizer for the rest; or Go's own table.
 */
#include "lib/resolve/debug/cache.h"
#include "lib/resolve/debug/debug.h"
#include "lib/resolve/llvm/llvm.h"

#include "lib/object/dwarf/dwarf.h"
#include "lib/object/go/go.h"

/* An entry of the cache starts afresh past this. */
#define MAX_CACHED_ANSWERS 200000

struct lookup {
	struct target *target;
	struct elf *elf; /* NULL for other formats */
	struct debug_info info;
	struct answers answers;
	/* Those with no answer yet: distinct, and in order. */
	uint64_t *addresses;
	size_t count;
};

/* A debug file with no compressed sections. */
struct unpacked {
	struct span bytes;
	struct cache_entry cached;
	struct buf made;
};

static int by_value(const void *left, const void *right)
{
	const uint64_t *a = left, *b = right;

	return (*a > *b) - (*a < *b);
}

static bool list_unanswered(struct lookup *l)
{
	size_t count = 0;

	for (size_t i = 0; i < l->target->site_count; i++) {
		const struct site *site = &l->target->sites[i];

		if (site->placed && !answers_find(&l->answers, site->vaddr))
			l->addresses[count++] = site->vaddr;
	}
	qsort(l->addresses, count, sizeof *l->addresses, by_value);
	l->count = 0;
	for (size_t i = 0; i < count; i++)
		if (!i || l->addresses[i] != l->addresses[i - 1])
			l->addresses[l->count++] = l->addresses[i];
	return l->count;
}

/* Only a build id says for certain that a file is still the same. */
static const char *cache_of(const struct lookup *l)
{
	return (l->elf ? l->elf->build_id.len
		       : strlen(l->target->module->build_id))
		       ? l->target->options->cache_folder
		       : NULL;
}

static void start_key(struct buf *key, const struct lookup *l, const char *kind,
		      const char *path)
{
	cache_start_key(key, kind);
	cache_add_file(key, path);
	buf_add(key, l->elf ? buf_span(&l->elf->build_id)
			    : span_of(l->target->module->build_id));
	buf_char(key, '\n');
}

static bool unpack(struct unpacked *out, const struct lookup *l,
		   const struct elf_image *image, const char *path)
{
	struct buf key = { 0 };
	bool ok = true;

	out->bytes = image->bytes;
	if (dwarf_packing(image) == DWARF_PLAIN)
		return true;
	start_key(&key, l, "unpacked", path);
	if (cache_open(&out->cached, cache_of(l), buf_span(&key))) {
		out->bytes = out->cached.value;
	} else if ((ok = dwarf_unpack(&out->made, image))) {
		out->bytes = buf_span(&out->made);
		cache_store(cache_of(l), buf_span(&key), out->bytes);
	}
	buf_deinit(&key);
	return ok;
}

static void unpacked_deinit(struct unpacked *unpacked)
{
	cache_close(&unpacked->cached);
	buf_deinit(&unpacked->made);
}

static enum problem ask_libdw(struct lookup *l)
{
	struct dwarf_query query = { .symbols = elf_symbols(l->elf),
				     .code_start = l->info.code_start,
				     .addresses = l->addresses,
				     .count = l->count };
	struct unpacked file = { 0 }, shared = { 0 };
	struct elf_shared found = elf_shared_dwarf(l->elf);
	bool ok;

	if (found.needed && !found.path)
		return PROBLEM_SHARED_DEBUG_INFO;
	ok = unpack(&file, l, elf_dwarf_image(l->elf), l->info.path) &&
	     (!found.path || unpack(&shared, l, found.image, found.path));
	query.file = file.bytes;
	query.shared = shared.bytes;
	ok = ok && dwarf_answer(&l->answers, &query);
	unpacked_deinit(&file);
	unpacked_deinit(&shared);
	return ok ? PROBLEM_NONE : PROBLEM_DAMAGED_DEBUG_INFO;
}

static enum problem ask(struct lookup *l, bool libdw)
{
	const struct resolve_options *options = l->target->options;

	if (libdw) {
		enum problem problem = ask_libdw(l);

		if (problem || !list_unanswered(l))
			return problem;
		l->info.split = true;
	} else if (l->elf) {
		l->info.split = elf_names_dwo_files(l->elf);
		l->info.may_be_unread |=
			dwarf_packing(elf_dwarf_image(l->elf)) == DWARF_RARE;
	}
	if (options->symbolizer)
		return llvm_answer(&l->answers, l->target, &l->info,
				   l->addresses, l->count);
	return options->lines || !options->without_debug_info
		       ? PROBLEM_NO_SYMBOLIZER
		       : PROBLEM_NONE;
}

static void make_key(struct buf *key, struct lookup *l, bool libdw)
{
	start_key(key, l, "answers", l->info.path);
	if (libdw) {
		const char *shared = elf_shared_dwarf(l->elf).path;

		buf_printf(key, "libdw %s\n", dwarf_reader());
		if (shared)
			cache_add_file(key, shared);
	} else {
		cache_add_file(key, l->target->options->symbolizer);
	}
}

static void ask_with_cache(struct lookup *l)
{
	const struct resolve_options *options = l->target->options;
	bool libdw = l->elf && options->use_libdw;
	const char *cache = libdw || options->symbolizer ? cache_of(l) : NULL;
	struct buf key = { 0 }, value = { 0 };
	struct cache_entry entry = { 0 };
	enum problem problem;

	if (cache)
		make_key(&key, l, libdw);
	if (cache_open(&entry, cache, buf_span(&key)))
		answers_parse(&l->answers, entry.value);
	cache_close(&entry);
	if (list_unanswered(l)) {
		problem = ask(l, libdw);
		if (problem)
			l->target->problem = problem;
		/* The key does not cover .dwo files. */
		if (cache && !problem && !l->info.split) {
			if (l->answers.count <= MAX_CACHED_ANSWERS)
				answers_format(&value, &l->answers);
			cache_store(cache, buf_span(&key), buf_span(&value));
		}
	}
	buf_deinit(&key);
	buf_deinit(&value);
}

/* It has the lines and the inlined calls, even in a stripped program. */
static void ask_go(struct lookup *l, const struct go_table *go)
{
	struct go_call *calls = mem_alloc(MAX_INLINED, sizeof *calls);
	struct strtab *strings = &l->answers.strings;

	list_unanswered(l);
	for (size_t i = 0; i < l->count; i++) {
		size_t count =
			go_calls_at(go, l->addresses[i], calls, MAX_INLINED);

		if (count)
			answers_start(&l->answers, l->addresses[i]);
		while (count--) {
			struct go_call from = calls[count];
			struct answer_call call = { .line = from.line };

			call.function =
				strtab_intern(strings, span_of(from.name));
			call.file = strtab_intern(strings, span_of(from.file));
			answers_add_call(&l->answers, call);
		}
	}
	free(calls);
}

void debug_name_sites(struct binary *binary, struct target *target)
{
	struct lookup l = {
		.target = target,
		.elf = binary->is_elf ? &binary->elf : NULL,
		.info = { .arch = binary->arch,
			  .pdb = binary->pdb,
			  .may_be_unread = binary->pdb },
		.addresses = mem_alloc(target->site_count, sizeof *l.addresses),
	};
	const struct go_table *go = l.elf ? elf_go_table(l.elf) : NULL;

	answers_init(&l.answers);
	if (l.elf) {
		l.info.path = elf_dwarf_path(l.elf);
		l.info.code_start = elf_code_start(l.elf);
	} else if (binary->debug_path.len) {
		l.info.path = buf_string(&binary->debug_path);
	}
	if (go && (!l.info.path || !(target->options->use_libdw ||
				     target->options->symbolizer)))
		ask_go(&l, go);
	else if (l.info.path)
		ask_with_cache(&l);
	debug_apply(target, &l.answers);
	answers_deinit(&l.answers);
	free(l.addresses);
}
