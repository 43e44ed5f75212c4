#include "expand.h"

#include "lib/folded/folded.h"
#include "lib/names/names.h"
#include "lib/os/os.h"

#include <errno.h>

#define MAX_FLAGS 4

/* symbolize's "work (a.c:9)" becomes stackcollapse-perf.pl's "work:a.c:9". */
static void respell(struct profile *profile, uint32_t frame, struct ids *out,
		    void *arg)
{
	struct span full = profile_name(profile, frame), place;
	struct span name = name_unmarked(full),
		    mark = span_from(full, name.len);
	struct buf *text = arg;

	if (span_take_last_parens(&name, &place) &&
	    span_take_last(&name, " ") && span_has(place, ":") &&
	    span_is_digits(span_from(place, span_find_last(place, ':') + 1))) {
		text->len = 0;
		buf_add(text, name);
		buf_char(text, ':');
		buf_add(text, place);
		buf_add(text, mark);
		frame = profile_frame(profile, buf_span(text));
	}
	ids_push(out, frame);
}

/* symbolize reads all of its input before it writes, so this cannot block. */
static bool exchange(struct profile *profile, struct os_child *child)
{
	bool timed = profile->timed, ok;
	struct writer out;
	struct reader in;

	writer_init_fd(&out, child->in);
	folded_write(profile, &out, FOLDED_LOCATIONS);
	ok = writer_close(&out);
	os_close(child->in);
	child->in = -1;
	profile_deinit(profile);
	profile_init(profile);
	profile->timed = timed;
	reader_init_fd(&in, "the output of symbolize", child->out);
	ok = ok && reader_peek(&in, 1).len && folded_read(profile, &in, 0);
	return reader_close(&in) && ok;
}

bool perf_can_symbolize(void)
{
	struct buf path = { 0 };
	bool found = os_find_sibling(&path, "symbolize");

	buf_deinit(&path);
	return found;
}

bool perf_symbolize(struct profile *profile, const char *const *flags)
{
	const char *argv[MAX_FLAGS + 3] = { 0 };
	struct buf path = { 0 };
	struct os_child child;
	size_t argc = 1;
	bool ok = os_find_sibling(&path, "symbolize");

	argv[0] = buf_string(&path);
	while (*flags && argc <= MAX_FLAGS)
		argv[argc++] = *flags++;
	if (diag_quiet())
		argv[argc] = "--quiet";
	if (!ok || !os_spawn(&child, argv, OS_PIPE_IN | OS_PIPE_OUT)) {
		ok = diag_error(
			"naming frames needs symbolize in the folder of "
			"collapse-perf: %s",
			strerror(errno));
	} else {
		ok = exchange(profile, &child);
		if (os_wait(&child) != 0 || !ok)
			ok = diag_error("symbolize failed");
	}
	buf_deinit(&path);
	return ok;
}

bool perf_expand(struct profile *profile, bool context, unsigned name_flags)
{
	const char *flags[3] = { 0 };
	struct buf text = { 0 };
	size_t count = 0;
	bool ok;

	if (context)
		flags[count++] = "--lines";
	if (name_flags & NAME_NO_DEMANGLE)
		flags[count++] = "--no-demangle";
	ok = perf_symbolize(profile, flags);
	if (ok && context)
		profile_map(profile, respell, &text);
	buf_deinit(&text);
	return ok;
}
