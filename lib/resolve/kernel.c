/*
 * Chooses the symbols for a kernel's addresses. KASLR moves the kernel as a
 * whole at each boot; the address of one known symbol, the anchor, gives that
 * slide. Kernel modules and generated code move separately, so they need the
 * symbols of the same boot.
 */
#include "lib/resolve/binary.h"
#include "lib/resolve/debug/cache.h"
#include "lib/resolve/kallsyms.h"
#include "lib/resolve/sources.h"

#include "lib/object/build_id.h"
#include "lib/os/os.h"

#define FIRST_LINES 256 /* in bytes */

struct lookup {
	struct target *target;
	struct span owner; /* a kernel module's name; empty for the kernel */
	struct span anchor;
	uint64_t anchor_address; /* 0 when unknown */
};

void kernel_deinit(struct kernel *kernel)
{
	buf_deinit(&kernel->kallsyms);
}

/* "[nf_tables]" or "/lib/modules/6.1.0/kernel/net/nf_tables.ko.xz" */
static struct span owner_of(struct span path)
{
	struct span name = span_base_name(path);

	if (span_starts(name, "[kernel.") || span_starts(name, "vmlinux"))
		return SPAN("");
	if (span_take(&name, "[") && span_take_last(&name, "]"))
		return name;
	return span_head(name, span_find(name, ".ko"));
}

bool kernel_release_matches(const struct target *target)
{
	struct buf running = { 0 };
	bool same =
		os_read_file("/proc/sys/kernel/osrelease", &running) &&
		span_is(span_trim(buf_span(&running)), target->module->release);

	buf_deinit(&running);
	return same;
}

/* Appends the id of the running kernel, or of that module of it. */
static void running_build_id(struct span owner, struct buf *id)
{
	struct buf path = { 0 }, notes = { 0 };

	if (owner.len) {
		buf_str(&path, "/sys/module/");
		for (size_t i = 0; i < owner.len; i++)
			buf_char(&path,
				 owner.ptr[i] == '-' ? '_' : owner.ptr[i]);
		buf_str(&path, "/notes/.note.gnu.build-id");
	} else {
		buf_str(&path, "/sys/kernel/notes");
	}
	if (os_read_file(buf_string(&path), &notes))
		elf_notes_build_id(buf_span(&notes), id);
	buf_deinit(&path);
	buf_deinit(&notes);
}

/* `certain` is set when the build id says so, rather than the release. */
static bool is_running(const struct lookup *l, bool *certain)
{
	struct span recorded = span_of(l->target->module->build_id);
	struct buf running = { 0 };
	bool same;

	running_build_id(l->owner, &running);
	*certain = recorded.len && running.len;
	if (*certain)
		same = build_id_matches(recorded, buf_span(&running));
	else
		same = kernel_release_matches(l->target);
	buf_deinit(&running);
	return same;
}

/* "nf_tables 344064 0 - Live 0xffffffffc0a00000" */
static bool is_loaded_as_recorded(const struct lookup *l)
{
	struct buf modules = { 0 };
	struct span rest, line, word;
	struct optional start = l->target->module->start;
	uint64_t address;
	bool same = false;

	if (!start.known)
		return false;
	os_read_file("/proc/modules", &modules);
	rest = buf_span(&modules);
	while (!same && span_take_until(&rest, '\n', &line)) {
		if (!span_take_word(&line, &word) ||
		    !kallsyms_same_owner(word, l->owner))
			continue;
		line = span_from(line, span_find(line, " 0x"));
		same = span_take(&line, " 0x") &&
		       span_take_hex(&line, &address) && address == start.value;
	}
	buf_deinit(&modules);
	return same;
}

static enum problem find_slide(const struct lookup *l, struct span text,
			       uint64_t *slide)
{
	uint64_t address;

	if (!kallsyms_find(text, l->anchor, &address))
		return text.len ? PROBLEM_OTHER_KERNEL : PROBLEM_HIDDEN_KERNEL;
	*slide = l->anchor_address - address;
	return address ? PROBLEM_NONE : PROBLEM_HIDDEN_KERNEL;
}

/* The user vouches for the file, so it is not checked against the kernel. */
static enum problem use_given_file(const struct lookup *l, const char *path)
{
	struct kallsyms_query query = { .owner = l->owner };
	enum problem problem = PROBLEM_NONE;
	struct buf text = { 0 };

	os_read_file(path, &text);
	if (l->anchor_address)
		problem = find_slide(l, buf_span(&text), &query.slide);
	if (!problem && query.slide && l->owner.len)
		problem = PROBLEM_OTHER_KERNEL;
	query.generated = !query.slide && !l->owner.len;
	if (!problem)
		kallsyms_name_sites(l->target, buf_span(&text), &query);
	buf_deinit(&text);
	return problem;
}

static bool find_anchor(const struct lookup *l, struct binary *binary,
			uint64_t *vaddr)
{
	const struct symbols *table = binary_symbols(binary);

	for (size_t i = 0; i < table->len; i++) {
		*vaddr = table->at[i].start;
		if (span_is(l->anchor, table->at[i].name))
			return true;
	}
	return false;
}

/* A vmlinux, which may also have inlined functions and lines. */
static bool use_image(const struct lookup *l)
{
	struct target *target = l->target;
	const struct strings *dirs = &target->options->dirs;
	struct elf_query query = { .path = "/boot/vmlinux",
				   .build_id = target->module->build_id,
				   .dirs = dirs->at,
				   .dir_count = dirs->len };
	struct binary binary = { .is_elf = true };
	uint64_t anchor;
	bool found;

	if (elf_open(&binary.elf, &query) != VERDICT_SAME)
		return false;
	found = find_anchor(l, &binary, &anchor);
	for (size_t i = 0; found && i < target->site_count; i++) {
		struct site *site = &target->sites[i];

		site->vaddr = site->address - l->anchor_address + anchor;
		site->placed = site_is_open(site) &&
			       elf_is_code(&binary.elf, site->vaddr);
	}
	if (found)
		binary_name_sites(&binary, target);
	binary_close(&binary);
	return found;
}

/* perf's copy, which is also ten times as quick to read as the kernel's. */
static bool use_saved_copy(const struct lookup *l)
{
	const struct strings *dirs = &l->target->options->dirs;
	struct kallsyms_query query = { .owner = SPAN(""),
					.mapped = true,
					.sorted = true };
	struct buf path = { 0 };
	struct span text;
	bool found = false;

	for (size_t i = 0; !found && i <= dirs->len; i++) {
		if (!build_id_path(&path, i < dirs->len ? dirs->at[i] : NULL,
				   span_of(l->target->module->build_id),
				   "/kallsyms") ||
		    !os_map(buf_string(&path), &text))
			continue;
		found = !find_slide(l, text, &query.slide);
		if (found)
			kallsyms_name_sites(l->target, text, &query);
		os_unmap(text);
	}
	buf_deinit(&path);
	return found;
}

/*
 * The kernel's own symbols stay as they are until it boots again. The first
 * lines show whether it hides their addresses.
 */
static bool make_key(struct buf *key)
{
	int fd = os_open_regular("/proc/kallsyms");
	ptrdiff_t got = -1;

	cache_start_key(key, "kallsyms");
	if (fd >= 0) {
		got = os_read(fd, buf_reserve(key, FIRST_LINES), FIRST_LINES);
		os_close(fd);
	}
	key->len += got > 0 ? (size_t)got : 0;
	return got > 0 && os_read_file("/proc/sys/kernel/random/boot_id", key);
}

/* `certain`: the text is of the recorded build, so it may have moved. */
static enum problem use_text(const struct lookup *l, struct span text,
			     bool certain)
{
	struct kallsyms_query query = { .owner = l->owner, .sorted = true };
	enum problem problem = find_slide(l, text, &query.slide);

	if (problem)
		return problem;
	if (query.slide && (l->owner.len || !certain))
		return PROBLEM_OTHER_KERNEL;
	query.generated = !query.slide && !l->owner.len;
	kallsyms_name_sites(l->target, text, &query);
	return PROBLEM_NONE;
}

/* The kernel takes some 50 ms to write its list. */
static enum problem use_running(struct kernel *kernel, const struct lookup *l)
{
	const char *cache = l->target->options->cache_folder;
	enum problem problem = PROBLEM_NONE;
	struct cache_entry entry = { 0 };
	struct buf key = { 0 };
	bool certain, cached;

	if (!*l->target->module->build_id && !*l->target->module->release)
		return PROBLEM_UNKNOWN_KERNEL;
	if (!is_running(l, &certain) ||
	    (l->owner.len && !is_loaded_as_recorded(l)))
		return PROBLEM_OTHER_KERNEL;
	if (l->owner.len || (cache && !make_key(&key)))
		cache = NULL;
	cached = cache_open(&entry, cache, buf_span(&key));
	if (!cached || use_text(l, entry.value, certain) ||
	    target_is_open(l->target)) {
		if (!kernel->read)
			os_read_file("/proc/kallsyms", &kernel->kallsyms);
		kernel->read = true;
		problem = use_text(l, buf_span(&kernel->kallsyms), certain);
	}
	if (!cached && !problem)
		cache_store(cache, buf_span(&key),
			    kallsyms_own_part(buf_span(&kernel->kallsyms)));
	cache_close(&entry);
	buf_deinit(&key);
	return problem;
}

static enum problem look_up(struct kernel *kernel, const struct lookup *l)
{
	struct target *target = l->target;
	enum problem problem = PROBLEM_NONE;
	bool saved;

	if (target->options->kallsyms)
		return use_given_file(l, target->options->kallsyms);
	if (!l->anchor_address)
		return PROBLEM_HIDDEN_KERNEL;
	saved = !l->owner.len && *target->module->build_id &&
		(use_image(l) || use_saved_copy(l));
	if (target_is_open(target))
		problem = use_running(kernel, l);
	return saved ? target->problem : problem;
}

void kernel_name_sites(struct kernel *kernel, struct target *target)
{
	const struct module *module = target->module;
	struct lookup l = { target, owner_of(span_of(module->path)),
			    span_of(module->anchor),
			    *module->anchor ? module->anchor_address.value
					    : 0 };

	target->problem = look_up(kernel, &l);
}
