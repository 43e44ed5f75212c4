/*
 * heaptrack: a library that is preloaded into the program and writes to a FIFO,
 * and an interpreter that reads that and names the frames. We run the two
 * ourselves. Their script prints on the program's standard output, opens a
 * window, and waits for ever on a program that does not load the library.
 */
#include "tools/pep-record/plan.h"

#include "lib/io/diag.h"
#include "lib/os/output/output.h"

#include <errno.h>
#include <zlib.h>
#include <zstd.h>

/* The script names its folders in lines such as
 * LIB_REL_PATH="../lib/heaptrack". */
static bool find_part(const struct plan *plan, const char *variable,
		      const char *name, struct buf *part)
{
	struct buf script = { 0 }, text = { 0 };
	struct span rest, line, folder;

	if (path_resolve(&script, plan->path.ptr))
		os_read_file(buf_string(&script), &text);
	rest = buf_span(&text);
	while (!part->len && span_take_until(&rest, '\n', &line)) {
		if (!span_take(&line, variable) || !span_take(&line, "=\"") ||
		    !span_take_until(&line, '"', &folder))
			continue;
		buf_add(part, path_folder(script.ptr));
		buf_printf(part, "/%.*s/%s", SPAN_ARG(folder), name);
	}
	buf_deinit(&script);
	buf_deinit(&text);
	return path_kind(buf_string(part)) == PATH_FILE ||
	       diag_error("cannot find %s, a part of %s; install it again (%s)",
			  name, plan->path.ptr, plan->profiler->install);
}

static void fifo_path(struct buf *path, struct span scratch)
{
	buf_add(path, scratch);
	buf_str(path, "/heaptrack.fifo");
}

/* The library takes itself out of the environment, so it is lost at an exec. */
static bool refuse_launcher(const struct plan *plan)
{
	struct buf line = { 0 };
	struct span rest, interpreter = SPAN("");
	bool ok = true;

	script_first_line(plan->program.ptr, &line);
	rest = buf_span(&line);
	span_take_word(&rest, &interpreter);
	interpreter = span_base_name(interpreter);
	if (span_is(interpreter, "env") || span_ends(interpreter, "sh"))
		ok = diag_error("%s is a script, and heaptrack would see only "
				"%.*s, not what that starts; name the program "
				"that does the work",
				plan->program.ptr, SPAN_ARG(interpreter));
	buf_deinit(&line);
	return ok;
}

static bool set_up(const struct plan *plan, const char *scratch,
		   struct words *env)
{
	const char *own = getenv("LD_PRELOAD");
	struct buf library = { 0 }, fifo = { 0 };
	bool found = find_part(plan, "LIB_REL_PATH", "libheaptrack_preload.so",
			       &library);

	fifo_path(&fifo, span_of(scratch));
	words_printf(env, "LD_PRELOAD=%s%s%s", buf_string(&library),
		     own ? ":" : "", own ? own : "");
	words_printf(env, "DUMP_HEAPTRACK_OUTPUT=%s", buf_string(&fifo));
	buf_deinit(&library);
	buf_deinit(&fifo);
	return found && refuse_launcher(plan);
}

/* We hold the FIFO open too, so that its end comes only when we say. */
static bool command(struct recorder *recorder, struct words *argv,
		    struct job_spec *spec)
{
	struct buf interpreter = { 0 }, fifo = { 0 };
	bool ok = find_part(recorder->plan, "LIBEXEC_REL_PATH",
			    "heaptrack_interpret", &interpreter);

	fifo_path(&fifo, span_of(recorder->scratch));
	if (ok &&
	    !os_open_fifo(buf_string(&fifo), &spec->in, &recorder->held_fd))
		ok = diag_error("cannot make %s: %s", fifo.ptr,
				strerror(errno));
	words_deinit(argv);
	words_add(argv, buf_string(&interpreter));
	buf_deinit(&interpreter);
	buf_deinit(&fifo);
	return ok;
}

static bool pack_gzip(const char *path, struct span bytes)
{
	gzFile out = gzopen(path, "wb1");
	bool ok = out && gzfwrite(bytes.ptr, 1, bytes.len, out) == bytes.len;

	return out && gzclose(out) == Z_OK && ok;
}

static bool pack_zstd(const char *path, struct span bytes)
{
	const size_t frame = (size_t)1 << 24, room = ZSTD_compressBound(frame);
	char *packed = mem_resize(NULL, room, 1);
	struct output out;
	bool ok = output_open(&out, path, true);

	for (; ok && bytes.len; bytes = span_from(bytes, frame)) {
		size_t len = ZSTD_compress(packed, room, bytes.ptr,
					   span_head(bytes, frame).len, 1);

		ok = !ZSTD_isError(len) &&
		     os_write(out.fd, (struct span){ packed, len });
	}
	free(packed);
	return output_close(&out, ok);
}

/* heaptrack's own readers tell the compression from the name. */
static bool finish(struct recorder *recorder)
{
	struct span name = span_of(recorder->plan->request->output), bytes;
	bool gzip = span_ends(name, ".gz"), ok;

	if (!gzip && !span_ends(name, ".zst"))
		return true;
	ok = os_map(buf_string(&recorder->file), &bytes);
	buf_str(&recorder->file, ".packed");
	if (ok) {
		ok = (gzip ? pack_gzip : pack_zstd)(buf_string(&recorder->file),
						    bytes);
		os_unmap(bytes);
	}
	return ok ||
	       diag_error("cannot compress the recording: %s", strerror(errno));
}

const struct profiler profiler_heaptrack = {
	.name = "heaptrack",
	.install = "apt install heaptrack",
	.format = "heaptrack",
	.start = START_FIRST,
	.stop = STOP_BY_INPUT,
	.file = "heaptrack.txt",
	.streams = true,
	.writes_stdout = true,
	.buffers = true,
	.command = command,
	.set_up = set_up,
	.finish = finish,
};
