#include "data_script.h"

#include "data_survey.h"

#include "lib/base/units.h"
#include "lib/io/diag.h"
#include "lib/os/os.h"

#include <errno.h>

/* Enough for any header's fixed part. */
#define HEAD_SIZE 4096

/*
 * Writes the input to a scratch file, whose name replaces `path`. With `cut`,
 * only its whole records, as perf crashes on the rest.
 */
static int copy_input(struct reader *in, const struct data_file *cut,
		      struct buf *path)
{
	uint64_t end = cut ? cut->cut_at : UINT64_MAX;
	int fd = os_open_scratch(path);
	struct buf bytes = { 0 };
	bool written = fd >= 0;

	while (written && in->offset < end && reader_peek(in, HEAD_SIZE).len) {
		bytes.len = 0;
		buf_add(&bytes,
			span_head(reader_peek(in, 0), end - in->offset));
		if (cut && !in->offset)
			data_file_mend(cut, &bytes);
		reader_consume(in, bytes.len);
		if (cut && in->offset == end)
			data_file_mend_tables(cut, &bytes);
		written = os_write(fd, buf_span(&bytes));
	}
	if (!written)
		reader_fail(in,
			    "cannot make a copy for perf to read: %s; set "
			    "TMPDIR to a folder with room for it",
			    strerror(errno));
	buf_deinit(&bytes);
	return fd;
}

/* Returns -1 after reporting a failure. */
static int copy_whole_records(const struct data_file *cut, struct buf *path)
{
	struct buf from = { 0 };
	struct reader again;
	int fd = -1;

	buf_add(&from, buf_span(path));
	if (reader_open(&again, buf_string(&from))) {
		again.name = cut->in->name;
		fd = copy_input(&again, cut, path);
		if (!reader_close(&again) && fd >= 0) {
			os_close(fd);
			fd = -1;
		}
	}
	buf_deinit(&from);
	return fd;
}

/* With "./" before a relative path, perf cannot take it for anything else. */
static void name_input(const struct reader *in, struct buf *path)
{
	if (in->path[0] != '/')
		buf_str(path, "./");
	buf_str(path, in->path);
}

static bool parse_output(struct collapse *c, int fd,
			 struct perf_options *options)
{
	struct reader *in = c->in, text;
	struct buf name = { 0 };
	bool ok;

	buf_printf(&name, "%s, as perf script prints it", in->name);
	reader_init_fd(&text, buf_string(&name), fd);
	c->in = &text;
	ok = !reader_peek(&text, 1).len || perf_text_parse(c, &text, options);
	c->in = in;
	ok &= reader_close(&text);
	buf_deinit(&name);
	return ok;
}

static bool run_perf(struct collapse *c, const char *perf, const char *input,
		     struct perf_options *options)
{
	/* We demangle, so that names read as they do in other recordings. */
	const char *const argv[] = {
		perf,
		"script",
		"--force",
		"--input",
		input,
		"--max-stack=8192",
		"--no-inline",
		"--no-demangle",
		"--show-mmap-events",
		"--show-lost-events",
		"--ns",
		/* To add any field turns a tracepoint's call chains off. */
		"--fields=+pid,+ip,+sym,+symoff,+dso",
		NULL,
	};
	struct os_child child;
	int status;
	bool ok;

	if (!os_spawn(&child, argv,
		      OS_PIPE_OUT | (diag_quiet() ? OS_SILENT : 0)))
		return reader_fail(c->in, "cannot run %s: %s", perf,
				   strerror(errno));
	ok = parse_output(c, child.out, options);
	status = os_wait(&child);
	if (ok && status)
		return reader_fail(c->in,
				   "perf script could not read it, and ended "
				   "with status %d",
				   status);
	return ok;
}

/* The weight of the samples that have no frame but their thread's. */
static uint64_t frameless_weight(const struct collapse *c)
{
	const struct tree *tree = &c->profile.tree;
	uint64_t weight = 0;

	for (uint32_t i = 1; i < tree->node_count; i++)
		if (tree->nodes[i].parent == PROFILE_ROOT &&
		    (c->threads ||
		     span_is(profile_name(&c->profile, tree->nodes[i].frame),
			     "[unknown]")))
			weight += tree->nodes[i].self;
	return weight;
}

/* A perf that cannot unwind prints no user frames, and no complaint. */
static bool check_unwinding(struct collapse *c)
{
	uint64_t frameless = frameless_weight(c), total = c->profile.tree.total;
	struct buf problem = { 0 };

	buf_str(&problem, "perf script found no frames for ");
	units_percent(&problem, frameless, total);
	buf_str(&problem, " of it; perf needs libunwind or libdw, and the "
			  "recorded files");
	if (frameless > total / 2)
		reader_fail(c->in, "%s", buf_string(&problem));
	else if (frameless > total / 20)
		reader_warn(c->in, "%s", buf_string(&problem));
	buf_deinit(&problem);
	return !c->in->failed;
}

/* Swaps in an empty profile, and returns the earlier one. */
static struct profile set_aside(struct collapse *c)
{
	struct profile earlier = c->profile;

	profile_init(&c->profile);
	c->profile.ordered = earlier.ordered;
	c->profile.tree.step = earlier.tree.step;
	return earlier;
}

/* Undoes set_aside, and adds what has been read since. */
static bool put_back(struct collapse *c, struct profile earlier)
{
	struct profile added = c->profile;
	bool ok;

	c->profile = earlier;
	if (c->recording.event)
		c->recording.event = profile_string(
			&c->profile, span_of(c->recording.event));
	ok = (!added.unit || collapse_unit(c, added.unit)) &&
	     (profile_merge(&c->profile, &added) || collapse_overflow(c));
	profile_deinit(&added);
	return ok;
}

static bool run_checked(struct collapse *c, const char *perf, struct buf *input,
			struct data_survey *survey,
			struct perf_options *options)
{
	int given = c->locations;
	bool wanted = collapse_locations(c, true), located = c->located, ok;
	struct profile earlier;
	int copy = -1;

	if (survey->file.cut_at) {
		copy = copy_whole_records(&survey->file, input);
		if (copy < 0)
			return false;
	} else if (survey->file.in_folder) {
		input->len -= span_base_name(buf_span(input)).len;
	}
	/* Only its location says which file a frame is in. */
	c->locations = wanted || survey->any_changed;
	/* In earlier inputs, the same paths may have been other files. */
	earlier = set_aside(c);
	ok = run_perf(c, perf, buf_string(input), options) &&
	     check_unwinding(c);
	if (ok && c->locations)
		survey_correct(survey, wanted);
	ok &= put_back(c, earlier);
	c->locations = given;
	c->located = located;
	if (copy >= 0)
		os_close(copy);
	return ok;
}

bool data_script_parse(struct collapse *c, struct data_file *file,
		       struct perf_options *options)
{
	struct buf perf = { 0 }, input = { 0 };
	struct reader *in = file->in;
	uint64_t started = os_now();
	struct data_survey survey;
	int copy = -1;
	bool ok = false;

	if (!os_find_program(&perf, "perf"))
		reader_fail(in,
			    "perf is needed to read this recording, which has "
			    "%s, and is not on PATH; install it, or run perf "
			    "script where it was made",
			    file->needs_perf);
	else if (reader_is_plain_file(in))
		name_input(in, &input);
	else if (file->in_folder)
		reader_fail(in, "this recording has %s; give its path",
			    file->needs_perf);
	else
		copy = copy_input(in, NULL, &input);
	if (!in->failed) {
		ok = survey_init(&survey, c, options, buf_string(&input),
				 started) &&
		     run_checked(c, buf_string(&perf), &input, &survey,
				 options);
		survey_deinit(&survey);
	}
	if (copy >= 0)
		os_close(copy);
	buf_deinit(&perf);
	buf_deinit(&input);
	return ok;
}
