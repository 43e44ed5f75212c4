#include "lib/annotate/locate.h"

#include "lib/base/text.h"
#include "lib/io/diag.h"
#include "lib/os/os.h"

#include <errno.h>

/* With fewer names, a library's "src/lib.rs" would pass for the user's. */
#define LIBRARY_TAIL 3
#define MAX_PATH_BYTES 4096

const char *option_prefix_map(void *target, const char *value)
{
	if (*value == '=' || !strchr(value, '='))
		return "OLD=NEW, the recorded folder and where it is now";
	return option_strings(target, value);
}

static void ignore_name(const char *name, void *arg)
{
	(void)name;
	(void)arg;
}

bool locate_check_options(const struct source_options *options)
{
	for (size_t i = 0; i < options->dirs.len; i++)
		if (!os_list_folder(options->dirs.at[i], ignore_name, NULL))
			return diag_error("--source-dir %s: %s",
					  options->dirs.at[i], strerror(errno));
	return true;
}

/* Replaces `out` with `path`, with "/" between names and no "." or "a/..". */
static struct span normalize(struct buf *out, struct span path)
{
	size_t floor = 0;

	out->len = 0;
	for (size_t start = 0, end = 0; end <= path.len; end++) {
		struct span name = span_from(span_head(path, end), start);

		if (end < path.len && path.ptr[end] != '/' &&
		    path.ptr[end] != '\\')
			continue;
		if (span_is(name, "..") && out->len > floor) {
			out->len--;
			while (out->len > floor &&
			       out->ptr[out->len - 1] != '/')
				out->len--;
		} else if (!span_is(name, ".") && (name.len || !end)) {
			buf_add(out, name);
			buf_char(out, '/');
			if (!name.len || span_is(name, ".."))
				floor = out->len;
		}
		start = end + 1;
	}
	out->len -= out->len > 0;
	return buf_span(out);
}

/* Replaces `out` with `name` as a path: V8 has URLs, portable profiles "~/". */
static struct span expand(struct buf *out, struct span name)
{
	const char *home = getenv("HOME");

	out->len = 0;
	if (span_take(&name, "file://")) {
		if (name.len > 2 && name.ptr[2] == ':')
			span_take(&name, "/");
		text_percent_decode(out, name);
		return buf_span(out);
	}
	if (home && span_starts(name, "~/")) {
		buf_str(out, home);
		name = span_from(name, 1);
	}
	buf_add(out, name);
	return buf_span(out);
}

static bool try_path(struct buf *path, struct span folder, struct span rest)
{
	int fd;

	path->len = 0;
	buf_add(path, folder);
	if (folder.len && rest.len && !span_ends(folder, "/"))
		buf_char(path, '/');
	buf_add(path, rest);
	if (strlen(buf_string(path)) != path->len)
		return false;
	fd = os_open_regular(buf_string(path));
	if (fd >= 0)
		os_close(fd);
	return fd >= 0;
}

/* A prefix is whole names: "/src" does not match "/src2/a.c". */
static bool try_prefixes(struct buf *path, const struct strings *prefixes,
			 struct span name)
{
	struct buf clean = { 0 }, old = { 0 }, home = { 0 };
	bool found = false;

	name = normalize(&clean, name);
	for (size_t i = 0; !found && i < prefixes->len; i++) {
		struct span to = span_of(prefixes->at[i]), from, rest = name;

		span_take_until(&to, '=', &from);
		normalize(&old, from);
		found = span_take(&rest, buf_string(&old)) &&
			(!rest.len || span_take(&rest, "/") ||
			 (!old.len && !span_starts(from, "/"))) &&
			try_path(path, expand(&home, to), rest);
	}
	buf_deinit(&clean);
	buf_deinit(&old);
	buf_deinit(&home);
	return found;
}

/* Whether another of the profile's files ends in `tail` too. */
static bool is_shared(const struct lines *lines, struct span name,
		      struct span tail)
{
	struct buf full = { 0 }, clean = { 0 };
	bool shared = false;

	for (uint32_t i = 1; !shared && i < lines->files.count; i++) {
		struct span other = strtab_get(&lines->files, i);

		if (!span_equal(span_base_name(other), span_base_name(tail)))
			continue;
		other = normalize(&clean, expand(&full, other));
		shared = !span_equal(other, name) && other.len > tail.len &&
			 other.ptr[other.len - tail.len - 1] == '/' &&
			 span_equal(span_from(other, other.len - tail.len),
				    tail);
	}
	buf_deinit(&full);
	buf_deinit(&clean);
	return shared;
}

static size_t count_names(struct span path)
{
	size_t count = 1;

	for (size_t i = 0; i < path.len; i++)
		count += path.ptr[i] == '/';
	return count;
}

/* Tries each tail of the name under each folder, the longest tail first. */
static bool try_folders(struct buf *path, const struct strings *dirs,
			const struct lines *lines, struct span name,
			bool library)
{
	struct buf clean = { 0 };
	struct span tail = name = normalize(&clean, name), dropped;
	bool found = false;

	do {
		if (library && tail.len < name.len &&
		    count_names(tail) < LIBRARY_TAIL)
			break;
		if (span_starts(tail, "/") || span_starts(tail, "../"))
			continue;
		for (size_t i = 0; !found && i < dirs->len; i++)
			found = try_path(path, span_of(dirs->at[i]), tail);
		if (found && tail.len < name.len &&
		    is_shared(lines, name, tail)) {
			found = false;
			break;
		}
	} while (!found && span_take_until(&tail, '/', &dropped) && tail.len);
	buf_deinit(&clean);
	return found;
}

bool locate_source(struct buf *path, const struct source_options *options,
		   const struct lines *lines, const struct part *part)
{
	struct span recorded = strtab_get(&lines->files, part->file);
	struct buf full = { 0 };
	struct span name = expand(&full, recorded);
	bool found = recorded.len <= MAX_PATH_BYTES &&
		     (try_prefixes(path, &options->prefixes, recorded) ||
		      try_prefixes(path, &options->prefixes, name) ||
		      try_folders(path, &options->dirs, lines, name,
				  part->library) ||
		      try_path(path, SPAN(""), name));

	buf_deinit(&full);
	return found;
}
