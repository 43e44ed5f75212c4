#include "lib/object/build_id.h"

#include <stdlib.h>

#define PERF_ID_DIGITS 40

void build_id_add_digits(struct buf *out, struct span text)
{
	for (size_t i = 0; i < text.len; i++)
		if (char_hex(text.ptr[i]) >= 0)
			buf_hex(out, (uint64_t)char_hex(text.ptr[i]));
}

bool build_id_matches(struct span wanted, struct span found)
{
	if (wanted.len == PERF_ID_DIGITS)
		found = span_head(found, PERF_ID_DIGITS);
	while (wanted.len > found.len && span_take_last(&wanted, "0"))
		;
	return found.len && span_equal(wanted, found);
}

static bool add_perf_cache(struct buf *path)
{
	const char *cache = getenv("PERF_BUILDID_DIR"), *home = getenv("HOME");

	if (cache && *cache)
		buf_str(path, cache);
	else if (home && *home)
		buf_printf(path, "%s/.debug", home);
	return path->len > 0;
}

bool build_id_path(struct buf *path, const char *folder, struct span id,
		   const char *suffix)
{
	/* The id comes from a recording, and must not lead out of the folder.
	 */
	for (size_t i = 0; i < id.len; i++)
		if (char_hex(id.ptr[i]) < 0)
			return false;
	path->len = 0;
	if (folder)
		buf_str(path, folder);
	if (id.len < 4 || (!folder && !add_perf_cache(path)))
		return false;
	buf_printf(path, "/.build-id/%.2s/", id.ptr);
	buf_add(path, span_from(id, 2));
	buf_str(path, suffix);
	return true;
}
