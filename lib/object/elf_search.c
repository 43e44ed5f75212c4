/* Finds the file that a recording means, and its separate debug file. */
#include "lib/object/elf_image.h"

#include "lib/object/build_id.h"
#include "lib/object/identity.h"
#include "lib/object/live.h"

#include <zlib.h>

#define SYSTEM_DEBUG_DIR "/usr/lib/debug"

struct search {
	struct elf *elf;
	struct span id; /* empty: any file will do, unless there is a CRC */
	uint32_t crc;
	bool has_crc, for_debug, for_shared;
	struct buf path; /* the candidate */
	struct elf_image found;
};

static bool is_wanted(const struct search *s, const struct elf_image *image)
{
	struct buf id = { 0 };
	bool same;

	if (s->for_debug && !elf_image_has_dwarf(image) &&
	    (elf_section_named(&s->elf->image, ".symtab").size ||
	     !elf_section_named(image, ".symtab").size))
		return false;
	elf_image_build_id(image, &id);
	if (s->for_shared && !id.len)
		buf_hex_bytes(
			&id,
			span_from(elf_section_named(image, ".debug_sup").bytes,
				  5));
	same = build_id_matches(s->id, buf_span(&id));
	if (!same && s->has_crc && !id.len)
		same = s->crc == crc32_z(0, (const Bytef *)image->bytes.ptr,
					 image->bytes.len);
	buf_deinit(&id);
	return same || (!s->id.len && !s->for_debug);
}

static enum verdict try_candidate(struct search *s)
{
	enum verdict result = elf_image_open(&s->found, buf_string(&s->path));

	if (result != VERDICT_SAME || is_wanted(s, &s->found))
		return result;
	elf_image_close(&s->found);
	return VERDICT_CHANGED;
}

/* Tries "folder", "middle", "/", "name" and "suffix", joined. */
static bool try_name(struct search *s, const char *folder, struct span middle,
		     struct span name, const char *suffix)
{
	s->path.len = 0;
	buf_str(&s->path, folder);
	if (*folder && !span_starts(middle, "/"))
		buf_char(&s->path, '/');
	buf_add(&s->path, middle);
	buf_add(&s->path, name);
	buf_str(&s->path, suffix);
	return name.len && try_candidate(s) == VERDICT_SAME;
}

static bool try_id(struct search *s, const char *folder, const char *suffix)
{
	return build_id_path(&s->path, folder, s->id, suffix) &&
	       try_candidate(s) == VERDICT_SAME;
}

static bool try_fetched(struct search *s, const char *suffix)
{
	return s->elf->fetched &&
	       try_name(s, s->elf->fetched, SPAN(""), s->id, suffix);
}

/* The user's folders, then the system's; NULL after that. */
static const char *folder_at(const struct elf *elf, size_t index)
{
	if (index < elf->dir_count)
		return elf->dirs[index];
	return index == elf->dir_count ? SYSTEM_DEBUG_DIR : NULL;
}

/* With its final slash. */
static struct span folder_of(struct span path)
{
	return span_head(path, path.len - span_base_name(path).len);
}

static bool find_copy(struct search *s)
{
	struct span path = buf_span(&s->elf->recorded_path);
	struct span name = span_base_name(path);
	const char *dir;

	if (try_id(s, NULL, "/elf") || try_id(s, NULL, "/vdso") ||
	    try_id(s, NULL, "") || try_fetched(s, "/executable"))
		return true;
	for (size_t i = 0; (dir = folder_at(s->elf, i)); i++) {
		if (try_id(s, dir, "/elf") || try_id(s, dir, "/vdso") ||
		    try_id(s, dir, ""))
			return true;
		if (i < s->elf->dir_count &&
		    (try_name(s, dir, folder_of(path), name, "") ||
		     try_name(s, dir, SPAN(""), name, "")))
			return true;
	}
	return false;
}

static bool find_debug_by_id(struct search *s)
{
	const char *dir;

	for (size_t i = 0; (dir = folder_at(s->elf, i)); i++)
		if (try_id(s, dir, ".debug") || try_id(s, dir, "/debug"))
			return true;
	return try_id(s, NULL, "/debug") || try_fetched(s, "/debuginfo");
}

/* Looks among the files that the process sees, as in a container. */
static bool find_debug_in_root(struct search *s, struct span link)
{
	struct buf folder = { 0 };
	bool found;

	if (!s->elf->root.len)
		return false;
	buf_add(&folder, buf_span(&s->elf->root));
	buf_str(&folder, SYSTEM_DEBUG_DIR);
	found = try_id(s, buf_string(&folder), ".debug") ||
		try_name(s, buf_string(&s->elf->root),
			 folder_of(buf_span(&s->elf->recorded_path)), link, "");
	buf_deinit(&folder);
	return found;
}

static bool find_debug_by_name(struct search *s, struct span name,
			       const char *suffix)
{
	struct span folder = folder_of(buf_span(&s->elf->recorded_path));
	struct buf hidden = { 0 };
	const char *dir;
	bool found;

	buf_add(&hidden, folder);
	buf_str(&hidden, ".debug/");
	found = try_name(s, "", folder, name, suffix) ||
		try_name(s, "", buf_span(&hidden), name, suffix);
	buf_deinit(&hidden);
	for (size_t i = 0; !found && (dir = folder_at(s->elf, i)); i++)
		found = try_name(s, dir, folder, name, suffix) ||
			try_name(s, dir, SPAN(""), name, suffix);
	return found;
}

static bool find_debug(struct search *s)
{
	struct span name = span_base_name(buf_span(&s->elf->recorded_path));

	return s->id.len &&
	       (find_debug_by_id(s) || find_debug_by_name(s, name, ".debug"));
}

/* .gnu_debuglink holds a file name and, at a multiple of 4, that file's CRC. */
static bool follow_debug_link(struct search *s)
{
	const struct elf_image *image = &s->elf->image;
	struct span link = elf_section_named(image, ".gnu_debuglink").bytes;
	struct span name = bytes_string(link, 0);

	s->crc = (uint32_t)elf_number(image, link, (name.len + 4) & ~3ull, 4);
	s->has_crc = true;
	name = span_base_name(name);
	return find_debug_by_name(s, name, "") || find_debug_in_root(s, name);
}

void elf_seek_debug(struct elf *elf)
{
	struct search s = { .elf = elf,
			    .id = buf_span(&elf->build_id),
			    .for_debug = true };

	if (elf->debug_sought)
		return;
	elf->debug_sought = true;
	if (elf_image_has_dwarf(&elf->image) &&
	    elf_section_named(&elf->image, ".symtab").size)
		return;
	/* A copy with the same id may not have been stripped. */
	if (find_debug(&s) || (s.id.len && find_copy(&s)) ||
	    follow_debug_link(&s)) {
		elf->debug = s.found;
		elf->debug_path = s.path;
	} else {
		buf_deinit(&s.path);
	}
}

const char *elf_dwarf_path(struct elf *elf)
{
	if (elf->path.len && elf_image_has_dwarf(&elf->image))
		return buf_string(&elf->path);
	elf_seek_debug(elf);
	return elf_image_has_dwarf(&elf->debug) ? buf_string(&elf->debug_path)
						: NULL;
}

const struct elf_image *elf_dwarf_image(struct elf *elf)
{
	return elf->path.len && elf_image_has_dwarf(&elf->image) ? &elf->image
								 : &elf->debug;
}

bool elf_names_dwo_files(struct elf *elf)
{
	const struct elf_image *image = elf_dwarf_image(elf);

	return elf_section_named(image, ".debug_addr").size &&
	       span_has(elf_section_named(image, ".debug_str").bytes, ".dwo");
}

/* `link` may count from the folder of the file that has it. */
static bool find_shared(struct search *s, struct span link)
{
	struct span folder = folder_of(span_of(elf_dwarf_path(s->elf)));
	struct span inside;
	const char *dir;

	if (try_name(s, "", span_starts(link, "/") ? SPAN("") : folder, link,
		     "") ||
	    try_name(s, "", folder, span_base_name(link), "") ||
	    find_debug_by_id(s) ||
	    (s->elf->root.len &&
	     try_name(s, buf_string(&s->elf->root), SPAN(""), link, "")))
		return true;
	/* A debug package may have been unpacked in another folder. */
	inside = span_from(link, span_find(link, "/.dwz/"));
	for (size_t i = 0; (dir = folder_at(s->elf, i)); i++)
		if (try_name(s, dir, SPAN(""), inside, "") ||
		    try_name(s, dir, SPAN(""), span_base_name(link), ""))
			return true;
	return false;
}

/*
 * .gnu_debugaltlink is a path, then a build id. DWARF 5's .debug_sup is a
 * version, a flag, a path, and a length and a checksum that dwz sets likewise.
 */
struct elf_shared elf_shared_dwarf(struct elf *elf)
{
	const struct elf_image *image =
		elf_dwarf_path(elf) ? elf_dwarf_image(elf) : &elf->image;
	struct span link = elf_section_named(image, ".gnu_debugaltlink").bytes;
	struct span sup = elf_section_named(image, ".debug_sup").bytes;
	struct span path =
		link.len ? bytes_string(link, 0) : bytes_string(sup, 3);
	struct search s = { .elf = elf, .for_shared = true };

	if (path.len && elf_dwarf_path(elf) && !elf->shared_sought) {
		buf_hex_bytes(&elf->shared_id,
			      link.len ? span_from(link, path.len + 1)
				       : span_from(sup, 3 + path.len + 2));
		s.id = buf_span(&elf->shared_id);
		if (s.id.len && find_shared(&s, path)) {
			elf->shared = s.found;
			buf_add(&elf->shared_path, buf_span(&s.path));
		}
		buf_deinit(&s.path);
	}
	elf->shared_sought = true;
	return (struct elf_shared){
		.needed = path.len,
		.build_id = buf_string(&elf->shared_id),
		.path = elf->shared_path.len ? buf_string(&elf->shared_path)
					     : NULL,
		.image = &elf->shared,
	};
}

/* Whether the path is known to lead to another file than the recorded one. */
static bool is_replaced(const struct elf_query *query, struct span path)
{
	struct os_stamp found;

	return span_ends(span_of(query->path), " (deleted)") ||
	       (identity_stamp(path, &found) &&
		identity_inodes_differ(
			(struct os_stamp){ .inode = query->inode }, found));
}

static bool find_live(struct search *s, const struct elf_query *query)
{
	struct elf *elf = s->elf;

	elf->live = query->pid &&
		    live_find_file(&s->path, query->pid,
				   buf_span(&elf->recorded_path),
				   s->id.len ? 0 : query->inode) &&
		    try_candidate(s) == VERDICT_SAME;
	if (elf->live)
		live_root(&elf->root, query->pid);
	return elf->live;
}

/* The file at the path, or the one that was there when the process mapped it.
 */
static enum verdict find_original(struct search *s,
				  const struct elf_query *query)
{
	struct span path = buf_span(&s->elf->recorded_path);
	enum verdict result;

	/* With no build id, whatever is at the path would pass. */
	if (query->pid && !s->id.len && is_replaced(query, path) &&
	    find_live(s, query))
		return VERDICT_SAME;
	s->path.len = 0;
	buf_add(&s->path, path);
	result = try_candidate(s);
	return result == VERDICT_SAME || find_live(s, query) ? VERDICT_SAME
							     : result;
}

enum verdict elf_open(struct elf *elf, const struct elf_query *query)
{
	struct search s = { .elf = elf,
			    .id = span_of(query->build_id ? query->build_id
							  : "") };
	struct span path = span_of(query->path);
	enum verdict result = VERDICT_MISSING;

	*elf = (struct elf){ .dirs = query->dirs,
			     .dir_count = query->dir_count,
			     .fetched = query->fetched };
	span_take_last(&path, " (deleted)");
	buf_add(&elf->recorded_path, path);
	/* "[vdso]" and its like are not files in the current folder. */
	if (!query->elsewhere && !span_starts(path, "["))
		result = find_original(&s, query);
	if (result != VERDICT_SAME && !find_copy(&s) && !find_debug(&s)) {
		buf_deinit(&s.path);
		elf_close(elf);
		return result;
	}
	elf->image = s.found;
	elf->path = s.path;
	elf->debug_only =
		elf_section_named(&elf->image, ".text").type == ELF_SHT_NOBITS;
	elf_image_build_id(&elf->image, &elf->build_id);
	return VERDICT_SAME;
}
