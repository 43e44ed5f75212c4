#include "lib/resolve/debug/cache.h"

#include "lib/base/bytes.h"
#include "lib/base/hash/hash.h"
#include "lib/base/hash/strtab.h"
#include "lib/base/ids.h"
#include "lib/os/os.h"
#include "lib/os/unix/private.h"

/* Raise it when a change gives another value for the same key. */
#define FORMAT 2
#define MAX_BYTES (UINT64_C(512) << 20)
#define MAX_VALUE (MAX_BYTES / 2)
/* Each entry counts as this much at least, which bounds their number. */
#define MIN_BYTES (UINT64_C(128) << 10)
#define NAME_DIGITS 16

bool cache_find(struct buf *folder)
{
	const char *off = getenv("PEP_PROFILE_NO_CACHE");
	const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");

	folder->len = 0;
	if (base && *base == '/')
		buf_printf(folder, "%s/pep-profile", base);
	else if (home && *home == '/')
		buf_printf(folder, "%s/.cache/pep-profile", home);
	return folder->len && !(off && *off);
}

void cache_start_key(struct buf *key, const char *kind)
{
	key->len = 0;
	buf_printf(key, "%s %d %s\n", kind, FORMAT, VERSION);
}

static bool describe(const char *path, uint64_t *size, struct os_stamp *stamp)
{
	int fd = os_open_regular(path);
	bool known =
		fd >= 0 && os_file_size(fd, size) && os_file_stamp(fd, stamp);

	if (fd >= 0)
		os_close(fd);
	return known;
}

void cache_add_file(struct buf *key, const char *path)
{
	struct os_stamp stamp = { 0 };
	uint64_t size = 0;

	describe(path, &size, &stamp);
	buf_printf(key, "%s %llu %llu %llu %llu\n", path,
		   (unsigned long long)size, (unsigned long long)stamp.inode,
		   (unsigned long long)stamp.modified,
		   (unsigned long long)stamp.changed);
}

static const char *entry_path(struct buf *path, const char *folder,
			      struct span key)
{
	buf_printf(path, "%s/%0*llx", folder, NAME_DIGITS,
		   (unsigned long long)hash_stable(key));
	return buf_string(path);
}

/* The file is the value, then the key, then the value's checksum. */
bool cache_open(struct cache_entry *entry, const char *folder, struct span key)
{
	struct buf path = { 0 };
	uint64_t checksum;
	bool ok;

	*entry = (struct cache_entry){ 0 };
	ok = folder && os_is_own_folder(folder) &&
	     os_map(entry_path(&path, folder, key), &entry->file) &&
	     entry->file.len >= key.len + sizeof checksum;
	if (ok) {
		size_t len = entry->file.len - key.len - sizeof checksum;

		entry->value = span_head(entry->file, len);
		memcpy(&checksum, entry->file.ptr + len + key.len,
		       sizeof checksum);
		ok = span_equal(bytes_slice(entry->file, len, key.len), key) &&
		     checksum == hash_span(entry->value);
	}
	if (ok)
		os_touch(path.ptr);
	else
		cache_close(entry);
	buf_deinit(&path);
	return ok;
}

void cache_close(struct cache_entry *entry)
{
	os_unmap(entry->file);
	*entry = (struct cache_entry){ 0 };
}

struct listing {
	const char *folder;
	struct strtab paths;
	struct usage {
		uint64_t size, time;
	} * at;
	size_t cap;
	struct buf path;
};

/* Also lists "NAME.XXXXXX", which a run that was killed may have left. */
static void list_entry(const char *name, void *arg)
{
	struct listing *list = arg;
	struct os_stamp stamp;
	uint64_t size;

	list->path.len = 0;
	buf_printf(&list->path, "%s/%s", list->folder, name);
	if (strspn(name, "0123456789abcdef") != NAME_DIGITS ||
	    !describe(buf_string(&list->path), &size, &stamp))
		return;
	list->at = mem_grow(list->at, &list->cap, list->paths.count + 1,
			    sizeof *list->at);
	list->at[strtab_intern(&list->paths, buf_span(&list->path))] =
		(struct usage){ size < MIN_BYTES ? MIN_BYTES : size,
				stamp.modified };
}

static int latest_first(uint32_t a, uint32_t b, void *arg)
{
	const struct usage *at = arg;

	return (at[a].time < at[b].time) - (at[a].time > at[b].time);
}

static void trim(const char *folder)
{
	struct listing list = { .folder = folder };
	uint64_t total = 0;
	uint32_t *order;

	os_list_folder(folder, list_entry, &list);
	order = ids_order(list.paths.count, latest_first, list.at);
	for (uint32_t i = 0; i < list.paths.count; i++) {
		total += list.at[order[i]].size;
		if (total > MAX_BYTES)
			os_remove(strtab_get(&list.paths, order[i]).ptr);
	}
	strtab_deinit(&list.paths);
	buf_deinit(&list.path);
	free(list.at);
	free(order);
}

static bool make_folder(const char *folder)
{
	struct span whole = span_of(folder);
	struct buf base = { 0 };

	buf_add(&base, span_head(whole, span_find_last(whole, '/')));
	os_make_own_folder(buf_string(&base));
	buf_deinit(&base);
	return os_make_own_folder(folder);
}

void cache_store(const char *folder, struct span key, struct span value)
{
	uint64_t checksum;
	const struct span parts[] = {
		value, key, { (const char *)&checksum, sizeof checksum }
	};
	struct buf path = { 0 };

	if (!folder || value.len > MAX_VALUE || !make_folder(folder))
		return;
	checksum = hash_span(value);
	if (os_write_private(entry_path(&path, folder, key), parts,
			     COUNT_OF(parts)))
		trim(folder);
	buf_deinit(&path);
}
