#include "lib/annotate/sources.h"

#include "lib/folded/notes.h"
#include "lib/object/identity.h"

#define MAX_FILE_BYTES ((uint64_t)64 << 20)

static uint64_t line_key(uint32_t file, uint64_t line)
{
	return (uint64_t)file << 32 | line;
}

static void read_records(struct sources *sources)
{
	const struct strtab *records = &sources->lines->profile->records;
	struct buf name = { 0 }, text = { 0 };
	uint32_t file, line, id;

	for (uint32_t i = 0; i < records->count; i++) {
		if (!folded_parse_source(strtab_get(records, i), &name, &line,
					 &text) ||
		    !strtab_find(&sources->lines->files, buf_span(&name),
				 &file))
			continue;
		id = strtab_intern(&sources->texts,
				   span_head(buf_span(&text), SOURCE_MAX_LINE));
		map64_set(&sources->embedded, line_key(file, line), id);
		ids_push(&sources->at[file].numbers, line);
		ids_push(&sources->at[file].records, id);
	}
	buf_deinit(&name);
	buf_deinit(&text);
}

/* The earlier of `time` and that of the file at `path`; 0 is unknown. */
static uint64_t earlier(uint64_t time, const char *path)
{
	struct os_stamp stamp;

	/* Nix and container images date every file at the start of 1970. */
	if (!identity_stamp(span_of(path), &stamp) ||
	    stamp.modified < UINT64_C(86400000000000))
		return time;
	return time && time < stamp.modified ? time : stamp.modified;
}

void sources_init(struct sources *sources, const struct lines *lines,
		  const struct source_options *options,
		  const struct files *inputs)
{
	*sources = (struct sources){
		.lines = lines,
		.options = options,
		.at = mem_alloc(lines->files.count, sizeof *sources->at),
	};
	for (size_t i = 0; i < inputs->count; i++)
		if (strcmp(inputs->paths[i], "-") != 0)
			sources->recorded =
				earlier(sources->recorded, inputs->paths[i]);
	read_records(sources);
}

void sources_deinit(struct sources *sources)
{
	for (uint32_t i = 0; i < sources->lines->files.count; i++) {
		buf_deinit(&sources->at[i].path);
		buf_deinit(&sources->at[i].text);
		ids_deinit(&sources->at[i].starts);
		ids_deinit(&sources->at[i].numbers);
		ids_deinit(&sources->at[i].records);
	}
	free(sources->at);
	strtab_deinit(&sources->texts);
	map64_deinit(&sources->embedded);
}

/* Reads no more than the stated size, which is 0 for the files of /proc. */
static bool read_text(struct source *source, struct os_stamp *stamp)
{
	int fd = os_open_regular(buf_string(&source->path));
	struct buf *text = &source->text;
	uint64_t size = 0;
	bool ok = fd >= 0 && os_file_size(fd, &size) &&
		  os_file_stamp(fd, stamp) && size && size <= MAX_FILE_BYTES;

	while (ok && text->len < size) {
		size_t left = (size_t)size - text->len;
		ptrdiff_t got = os_read(fd, buf_reserve(text, left), left);

		ok = got > 0;
		text->len += ok ? (size_t)got : 0;
	}
	if (fd >= 0)
		os_close(fd);
	return ok && span_find_char(buf_span(text), '\0') == SPAN_NONE;
}

/* Compilers end a line at LF, CRLF or CR. */
static void split_lines(struct source *source)
{
	struct span text = buf_span(&source->text);

	ids_push(&source->starts, span_starts(text, "\xef\xbb\xbf") ? 3 : 0);
	for (size_t i = 0; i < text.len; i++)
		if (text.ptr[i] == '\n' || i + 1 == text.len ||
		    (text.ptr[i] == '\r' && text.ptr[i + 1] != '\n'))
			ids_push(&source->starts, (uint32_t)i + 1);
}

static bool file_line(const struct source *source, uint64_t line,
		      struct span *text)
{
	size_t len = SOURCE_MAX_LINE;

	if (!line || line >= source->starts.len)
		return false;
	*text = span_trim_right(span_from(
		span_head(buf_span(&source->text), source->starts.at[line]),
		source->starts.at[line - 1]));
	/* Not within a character of UTF-8. */
	while (len < text->len && len > SOURCE_MAX_LINE - 3 &&
	       (text->ptr[len] & 0xc0) == 0x80)
		len--;
	*text = span_head(*text, len);
	return true;
}

static bool agrees_with_records(const struct sources *sources,
				const struct source *source)
{
	for (size_t i = 0; i < source->numbers.len; i++) {
		struct span text;

		if (!file_line(source, source->numbers.at[i], &text) ||
		    !span_equal(text, strtab_get(&sources->texts,
						 source->records.at[i])))
			return false;
	}
	return true;
}

static enum source_state load(struct sources *sources, struct source *source,
			      const struct part *part)
{
	bool embedded = source->numbers.len;
	struct os_stamp stamp;
	uint64_t built = sources->recorded;

	if (!part->file || !locate_source(&source->path, sources->options,
					  sources->lines, part))
		return embedded ? SOURCE_EMBEDDED : SOURCE_MISSING;
	if (!read_text(source, &stamp))
		return embedded ? SOURCE_EMBEDDED : SOURCE_NOT_TEXT;
	split_lines(source);
	if (embedded)
		return agrees_with_records(sources, source) ? SOURCE_FOUND
							    : SOURCE_DIFFERS;
	/* A last line may be empty, and so not be counted here. */
	if (sources->lines->last_lines.at[part->file] > source->starts.len)
		return SOURCE_SHORTER;
	/* A portable profile has only the binary's name, which finds nothing.
	 */
	if (strpbrk(part->binary, "/\\"))
		built = earlier(built, part->binary);
	return built && stamp.modified > built ? SOURCE_NEWER : SOURCE_FOUND;
}

const struct source *sources_get(struct sources *sources,
				 const struct part *part)
{
	struct source *source = &sources->at[part->file];

	if (source->state != SOURCE_UNREAD)
		return source;
	source->state = load(sources, source, part);
	if (source->state > SOURCE_NEWER) {
		buf_deinit(&source->text);
		ids_deinit(&source->starts);
	}
	return source;
}

bool sources_text(const struct sources *sources, uint32_t file, uint64_t line,
		  struct span *text)
{
	uint32_t id;

	if (file_line(&sources->at[file], line, text))
		return true;
	if (line > UINT32_MAX ||
	    !map64_get(&sources->embedded, line_key(file, line), &id))
		return false;
	*text = strtab_get(&sources->texts, id);
	return true;
}

const char *source_remark(enum source_state state)
{
	static const char *const remarks[] = {
		[SOURCE_NEWER] = "changed since the build, by its date; the "
				 "lines may be off",
		[SOURCE_EMBEDDED] = "text from the profile",
		[SOURCE_DIFFERS] = "changed since the build; this is the text "
				   "from the profile",
		[SOURCE_MISSING] = "not found; try --source-dir",
		[SOURCE_NOT_TEXT] = "not a text file of up to 64 MiB",
		[SOURCE_SHORTER] = "changed since the build: the profile has "
				   "lines past its end",
	};

	return remarks[state];
}

void sources_report(struct sources *sources)
{
	for (uint32_t i = 0; i < sources->lines->files.count; i++) {
		struct source *source = &sources->at[i];

		if (source->state == SOURCE_NEWER ||
		    source->state == SOURCE_DIFFERS ||
		    source->state == SOURCE_SHORTER)
			diag_warn("%s: %s", buf_string(&source->path),
				  source_remark(source->state));
	}
}
