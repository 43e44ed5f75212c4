#include "frames.h"

#include "lib/names/names.h"

#define IN "  (in "

/* The system calls in which a thread is parked. */
static const char *const waiting[] = {
	"__accept",
	"__psynch_cvwait",
	"__psynch_mutexwait",
	"__psynch_rw_rdlock",
	"__psynch_rw_wrlock",
	"__read_nocancel",
	"__select",
	"__select_nocancel",
	"__semwait_signal",
	"__semwait_signal_nocancel",
	"__sigsuspend",
	"__sigwait",
	"__ulock_wait",
	"__ulock_wait2",
	"__wait4",
	"__wait4_nocancel",
	"__workq_kernreturn",
	"kevent",
	"kevent64",
	"kevent_id",
	"kevent_qos",
	"mach_msg2_trap",
	"mach_msg_trap",
	"mach_wait_until",
	"poll",
	"read",
	"semaphore_timedwait_trap",
	"semaphore_wait_trap",
};

static bool is_waiting(struct span symbol)
{
	for (size_t i = 0; i < COUNT_OF(waiting); i++)
		if (span_is(symbol, waiting[i]))
			return true;
	return false;
}

/* The offset of the last " (in ", or SPAN_NONE. */
static size_t find_image(struct span text)
{
	for (;;) {
		size_t open = span_find_last(text, '(');

		if (open == SPAN_NONE || open < 2)
			return SPAN_NONE;
		if (span_starts((struct span){ text.ptr + open - 2,
					       text.len - open + 2 },
				IN))
			return open - 2;
		text.len = open;
	}
}

/* Takes "NAME  (in IMAGE)". An image may be "Chrome Helper (GPU)". */
static struct span take_function(struct span *text, size_t image)
{
	struct span function = *text;
	size_t depth = 1, at = image + strlen(IN);

	for (; at < text->len && depth; at++)
		depth +=
			(size_t)(text->ptr[at] == '(') - (text->ptr[at] == ')');
	*text = span_from(*text, at);
	return span_head(function, at);
}

static uint32_t make_frame(struct frames *f, struct span symbol,
			   struct span image)
{
	f->name.len = 0;
	span_take(&image, IN);
	span_take_last(&image, ")");
	span_take_last(&image, ".dylib");
	if (f->modules && image.len) {
		buf_add(&f->name, image);
		buf_char(&f->name, '`');
	}
	name_from_symbol(&f->name, symbol, f->c->name_flags);
	return profile_frame(&f->c->profile, buf_span(&f->name));
}

/* " + 12,20,...  [0x102b7be0c,0x102b7be14,...]  app.c:9" */
static void parse_address(struct span text, struct call *call)
{
	text = span_from(text, span_find_char(text, '['));
	call->whole = span_take(&text, "[0x") &&
		      span_take_hex(&text, &call->address) &&
		      span_find_char(text, ']') != SPAN_NONE;
	call->several = span_starts(text, ",");
}

/* "work  (in app) + 48  [0x102b7be30]  app.c:11" */
void frames_parse(struct frames *f, struct span text, struct call *call)
{
	size_t image = find_image(text);
	struct span function;
	uint32_t id;

	if (image != SPAN_NONE) {
		function = take_function(&text, image);
	} else {
		/* "0x1a2c  [0x1a2c]", or a report trimmed by its sender. */
		function = span_trim(span_head(text, span_find(text, "  [0x")));
		text = span_from(text, function.len);
	}
	id = strtab_intern(&f->known, function);
	if (id == f->frames.len) {
		struct span symbol = span_trim(span_head(function, image));

		ids_push(&f->frames,
			 make_frame(f, symbol, span_from(function, image)));
		ids_push(&f->waits, is_waiting(symbol));
	}
	*call = (struct call){ .frame = f->frames.at[id],
			       .waits = f->waits.at[id] };
	if (f->addresses)
		parse_address(text, call);
}

void frames_deinit(struct frames *f)
{
	strtab_deinit(&f->known);
	ids_deinit(&f->frames);
	ids_deinit(&f->waits);
	buf_deinit(&f->name);
}
