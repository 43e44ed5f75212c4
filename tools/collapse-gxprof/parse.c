#include "parse.h"

#include "scheme.h"

#include "lib/base/hash/memo.h"
#include "lib/profile/stack.h"

#include <inttypes.h>

/* What `gxprof -k` hides: not every name that starts with "##". */
static const char *const kernel[] = {
	"##check-heap",
	"##dynamic-env-bind",
	"##dynamic-wind",
	"##eval-within",
	"##interp-procedure-wrapper",
	"##kernel-handlers",
	"##load-vm",
	"##nontail-call-for-leap",
	"##nontail-call-for-step",
	"##repl-debug",
	"##repl-debug-main",
	"##repl-within",
	"##thread-call",
	"##thread-check-interrupts!",
	"##thread-execute-and-end!",
	"##thread-interrupt!",
	"##thread-resume-execution!",
	"##thread-sleep!",
	"##trace-generate",
	"##with-no-result-expected",
	"##with-no-result-expected-toplevel",
};

struct parser {
	struct collapse *c;
	struct scheme scheme;
	bool hide_kernel;
	struct memo frames; /* by printed name; PROFILE_NONE if it is hidden */
	struct ids sample;  /* innermost first */
	struct ids nodes;   /* of the previous sample, root first */
	uint64_t samples;
	struct buf name;
};

static uint32_t make_frame(struct parser *p, struct span printed)
{
	p->name.len = 0;
	scheme_decode(&p->name, printed);
	for (size_t i = 0; p->hide_kernel && i < COUNT_OF(kernel); i++)
		if (span_is(buf_span(&p->name), kernel[i]))
			return PROFILE_NONE;
	return profile_frame(&p->c->profile, buf_span(&p->name));
}

static bool add_frame(struct parser *p, struct span printed)
{
	struct memo_key key = memo_key(printed);
	uint32_t frame;

	if (!memo_find(&p->frames, key, &frame))
		memo_add(&p->frames, key, frame = make_frame(p, printed));
	return frame == PROFILE_NONE ||
	       stack_push(p->scheme.in, &p->sample, frame);
}

static bool add_sample(struct parser *p)
{
	uint32_t node = PROFILE_ROOT;

	for (size_t depth = 0; p->sample.len; depth++)
		node = profile_follow(&p->c->profile, &p->nodes, depth, node,
				      p->sample.at[--p->sample.len]);
	/* The file starts with the newest sample. */
	return collapse_add_timed(p->c, node, 1, 1, INT64_MAX - p->samples++);
}

/* `token` is the one just read. */
static bool fail(struct parser *p, struct span token, const char *problem)
{
	return reader_fail(p->scheme.in, "byte %" PRIu64 ": \"%.*s\" %s",
			   scheme_position(&p->scheme) - token.len,
			   SPAN_ARG(token), problem);
}

/* "((app#fib app#main) (#f app#main))". Several such files may be joined. */
static bool read_lists(struct parser *p)
{
	enum {
		OUTSIDE,
		IN_FILE,
		IN_SAMPLE
	} place = OUTSIDE;
	enum token token;
	struct span name;

	while ((token = scheme_next(&p->scheme, &name)) != TOKEN_END) {
		if (token == TOKEN_NAME) {
			if (place != IN_SAMPLE)
				return fail(p, name,
					    "stands outside a sample; expected "
					    "\"((NAME...)...)\"");
			if (!add_frame(p, name))
				return false;
		} else if (token == TOKEN_OPEN) {
			if (place == IN_SAMPLE)
				return fail(p, SPAN("("),
					    "opens a list inside a sample");
			place++;
		} else {
			if (place == OUTSIDE)
				return fail(p, SPAN(")"), "closes nothing");
			if (place-- == IN_SAMPLE && !add_sample(p))
				return false;
		}
	}
	if (place != OUTSIDE && !p->scheme.in->failed)
		reader_caution(p->scheme.in, "incomplete",
			       "the file is cut short after %" PRIu64
			       " whole samples; the earlier part of the run is "
			       "missing",
			       p->samples);
	return true;
}

bool gxprof_parse(struct collapse *c, struct reader *in, void *arg)
{
	const struct gxprof_options *options = arg;
	struct parser p = { .c = c,
			    .scheme = { .in = in },
			    .hide_kernel = options->hide_kernel };
	bool ok;

	in->line = 1;
	ok = collapse_unit(c, "samples") && read_lists(&p);
	memo_deinit(&p.frames);
	ids_deinit(&p.sample);
	ids_deinit(&p.nodes);
	buf_deinit(&p.name);
	return ok;
}
