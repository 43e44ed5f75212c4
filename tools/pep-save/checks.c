#include "checks.h"

#include "lib/io/companion.h"
#include "lib/io/diag.h"
#include "lib/os/output/output.h"

#include <errno.h>
#include <stdlib.h>

static bool is_standard_output(const char *path)
{
	return !strcmp(path, "-") || !strcmp(path, "/dev/stdout");
}

static bool is_input(const struct checks *checks, const char *path)
{
	struct buf symbols = { 0 };
	bool found = false;

	for (size_t i = 0; !found && i < checks->inputs.len; i++) {
		const char *input = checks->inputs.at[i];

		samply_symbols_path(&symbols, input);
		found = path_kind(path) != PATH_MISSING &&
			(path_same(path,
				   strcmp(input, "-") ? input : "/dev/stdin") ||
			 path_same(path, symbols.ptr));
	}
	buf_deinit(&symbols);
	return found;
}

static bool has_svg_name(const char *path)
{
	size_t len = strlen(path);

	return len >= 4 && path[len - 4] == '.' &&
	       (path[len - 3] | ' ') == 's' && (path[len - 2] | ' ') == 'v' &&
	       (path[len - 1] | ' ') == 'g';
}

/* Only a declaration, a document type or comments may precede <svg. */
static bool starts_svg(struct span text)
{
	span_take(&text, "\xef\xbb\xbf");
	for (;;) {
		text = span_trim_left(text);
		if (span_take(&text, "<svg"))
			return span_starts(text, ">") ||
			       (text.len && char_is_space(text.ptr[0]));
		if (span_starts(text, "<!--"))
			text = span_from(text, span_find(text, "-->"));
		else if (!span_starts(text, "<?") && !span_starts(text, "<!"))
			return false;
		text = span_from(text, span_find_char(text, '>'));
		span_take(&text, ">");
	}
}

static bool may_become_svg(const char *path)
{
	struct span bytes;
	bool may;

	if (has_svg_name(path) || path_kind(path) != PATH_FILE)
		return true;
	if (!os_map(path, &bytes))
		return false;
	may = !bytes.len || starts_svg(span_head(bytes, 4096));
	os_unmap(bytes);
	return may;
}

/* Opening a stream could block, or be taken for all there is to come. */
static bool can_write(const char *path)
{
	struct output out;

	if (path_kind(path) == PATH_STREAM)
		return true;
	if (!output_open(&out, path, true))
		return diag_error("cannot write %s: %s", path,
				  errno == ENOENT ? "its folder does not exist"
						  : strerror(errno));
	output_close(&out, false);
	return true;
}

static int refuse(const char *format, const char *path)
{
	diag_error(format, path);
	return STATUS_USAGE;
}

static int check_all(const struct checks *checks, const struct strings *outputs)
{
	for (size_t i = 0; i < outputs->len; i++) {
		const char *path = outputs->at[i];

		if (is_input(checks, path))
			return refuse(
				"%s is an input, and would be overwritten",
				path);
		for (size_t j = 0; j < i; j++) {
			if (is_standard_output(path) &&
			    is_standard_output(outputs->at[j]))
				return refuse("two outputs would both be "
					      "written to %s",
					      "standard output");
			if (path_same(path, outputs->at[j]))
				return refuse("two outputs would both be "
					      "written to %s",
					      path);
		}
		if (!can_write(path))
			return STATUS_FAILED;
	}
	if (checks->svg && !may_become_svg(outputs->at[0]))
		return refuse("%s exists and is not an SVG; remove it, or give "
			      "the graph another name",
			      outputs->at[0]);
	return STATUS_OK;
}

char *checks_number(const char *path, uint64_t run)
{
	struct span all = span_of(path), name = span_base_name(all);
	struct buf numbered = { 0 };
	size_t dot, at;

	if (!span_take_last(&name, ".gz"))
		span_take_last(&name, ".zst");
	dot = span_find_last(name, '.');
	at = (size_t)(name.ptr - path) +
	     (dot && dot != SPAN_NONE ? dot : name.len);
	buf_add(&numbered, span_head(all, at));
	if (run && path_kind(path) != PATH_STREAM) {
		buf_char(&numbered, '.');
		buf_u64(&numbered, run);
	}
	buf_add(&numbered, span_from(all, at));
	return buf_string(&numbered);
}

int checks_run(const struct checks *checks, const struct files *files,
	       uint64_t run)
{
	struct strings outputs = { 0 };
	struct buf symbols = { 0 };
	int status;

	for (size_t i = 0; i < files->count; i++)
		strings_push(&outputs, checks_number(files->paths[i], run));
	if (checks->raw)
		strings_push(&outputs, checks_number(checks->raw, run));
	if (checks->raw && path_kind(checks->raw) != PATH_STREAM) {
		samply_symbols_path(&symbols, outputs.at[outputs.len - 1]);
		strings_push(&outputs, symbols.ptr);
	}
	status = check_all(checks, &outputs);
	while (outputs.len)
		free((char *)outputs.at[--outputs.len]);
	free(outputs.at);
	return status;
}
