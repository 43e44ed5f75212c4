/*
 * <row><sample-time id="1">57246708</sample-time><thread ref="2"/>
 * <thread-state ref="8"/><weight ref="9"/><backtrace id="10">
 * <frame id="11" name="f(A&amp;)"/><frame ref="5"/></backtrace></row>
 */
#include "export.h"

#include "lib/profile/stack.h"

#include <inttypes.h>

#define XPATH "'/trace-toc/*/data/table[@schema=\"time-profile\"]'"
/* Text is a number, or the addresses of one stack. */
#define MAX_TEXT ((size_t)PROFILE_MAX_DEPTH * 24)
/* Refs let a small file ask for many long stacks. */
#define MAX_STORED_FRAMES ((size_t)1 << 27)

bool export_init(struct export *x, struct collapse *c)
{
	const char *unit = "samples";

	*x = (struct export){ .c = c, .in = c->in };
	if (c->weight && !strcmp(c->weight, "time")) {
		x->weight = ELEMENT_WEIGHT;
		unit = "nanoseconds";
	} else if (c->weight && !strcmp(c->weight, "cycles")) {
		x->weight = ELEMENT_CYCLES;
		unit = "cycles";
	}
	return collapse_unit(c, unit);
}

void export_deinit(struct export *x)
{
	ids_deinit(&x->stack);
	ids_deinit(&x->runs);
	buf_deinit(&x->text);
	buf_deinit(&x->schema);
	items_deinit(&x->items);
	map64_deinit(&x->nodes);
}

enum element_kind export_kind(struct span name)
{
	if (span_is(name, "frame"))
		return ELEMENT_FRAME;
	if (span_is(name, "row"))
		return ELEMENT_ROW;
	if (span_is(name, "backtrace") || span_is(name, "tagged-backtrace"))
		return ELEMENT_BACKTRACE;
	if (span_is(name, "sample-time"))
		return ELEMENT_TIME;
	if (span_is(name, "thread"))
		return ELEMENT_THREAD;
	if (span_is(name, "thread-state"))
		return ELEMENT_STATE;
	if (span_is(name, "weight"))
		return ELEMENT_WEIGHT;
	if (span_is(name, "cycle-weight"))
		return ELEMENT_CYCLES;
	if (span_is(name, "text-addresses"))
		return ELEMENT_ADDRESSES;
	return span_is(name, "schema") ? ELEMENT_SCHEMA : ELEMENT_OTHER;
}

void export_attribute(struct attributes *attributes, struct span name,
		      struct span value)
{
	if (span_is(name, "ref"))
		attributes->ref = value;
	else if (span_is(name, "id"))
		attributes->id = value;
	else if (span_is(name, "name"))
		attributes->name = value;
	else if (span_is(name, "fmt"))
		attributes->fmt = value;
	else if (span_is(name, "addr"))
		attributes->addr = value;
}

/*
 * "Main Thread  0x8480c1 (App, pid: 49374)", later with "(0x8480c1)", becomes
 * "Main Thread (App)": every process has a thread of that name.
 */
static void read_thread(struct export *x, struct span name, struct item *item)
{
	struct span process = SPAN(""), rest, word;
	uint64_t pid = UINT64_MAX, tid = UINT64_MAX;

	if (span_has(name, ", pid: ") &&
	    span_take_last_parens(&name, &process)) {
		rest = span_from(process, span_find(process, ", pid: "));
		process.len -= rest.len;
		if (span_take(&rest, ", pid: "))
			span_take_u64(&rest, &pid);
	}
	rest = name;
	if (span_take_last_word(&rest, &word) &&
	    (span_take(&word, "0x") || span_take(&word, "(0x"))) {
		span_take_hex(&word, &tid);
		name = rest;
	}
	name = span_trim(name);
	x->text.len = 0;
	buf_add(&x->text, name.len ? name : process);
	if (name.len && process.len) {
		buf_str(&x->text, " (");
		buf_add(&x->text, process);
		buf_char(&x->text, ')');
	}
	item->value = profile_frame(&x->c->profile, buf_span(&x->text));
	item->count = collapse_thread(
		x->c, pid > INT64_MAX ? THREAD_NO_ID : (int64_t)pid,
		tid > INT64_MAX ? THREAD_NO_ID : (int64_t)tid,
		buf_span(&x->text));
}

static struct span or_empty(struct span value)
{
	return value.ptr ? value : SPAN("");
}

static void open_schema(struct export *x, struct span name)
{
	x->foreign =
		!span_is(name, "time-profile") && !span_is(name, "cpu-profile");
	if (x->foreign) {
		x->schema.len = 0;
		buf_add(&x->schema, span_head(name, 100));
	}
}

static bool open_ref(struct export *x, struct element *element, struct span ref)
{
	uint64_t id;

	element->is_ref = true;
	if (span_to_u64(ref, &id)) {
		element->item = items_get(&x->items, id);
		if (element->item.kind == element->kind)
			return true;
	}
	return reader_fail(
		x->in,
		"ref=\"%.*s\" names no earlier element of this kind; "
		"rows cannot be cut out of an export",
		SPAN_ARG(ref));
}

bool export_open(struct export *x, enum element_kind kind,
		 const struct attributes *a)
{
	struct element *element;

	if (x->depth == EXPORT_MAX_NESTING)
		return reader_fail(x->in,
				   "elements nest deeper than the limit of %d",
				   EXPORT_MAX_NESTING);
	element = &x->open[x->depth++];
	element->kind = kind;
	x->wants_text = false;
	if (kind == ELEMENT_OTHER)
		return true;
	element->is_ref = false;
	element->first = x->stack.len;
	element->item = (struct item){ .kind = kind };
	element->has_id = a->id.ptr && span_to_u64(a->id, &element->id);
	if (kind == ELEMENT_ROW) {
		memset(x->row, 0, sizeof x->row);
	} else if (kind == ELEMENT_SCHEMA) {
		open_schema(x, or_empty(a->name));
	} else if (a->ref.ptr) {
		return open_ref(x, element, a->ref);
	} else if (kind == ELEMENT_FRAME) {
		element->item.value = collapse_symbol(
			x->c, a->name.len ? a->name : or_empty(a->addr));
	} else if (kind == ELEMENT_THREAD) {
		read_thread(x, or_empty(a->fmt), &element->item);
	} else if (kind != ELEMENT_BACKTRACE) {
		x->wants_text = true;
		x->text.len = 0;
	}
	return true;
}

bool export_text(struct export *x, struct span text)
{
	if (text.len > MAX_TEXT - x->text.len)
		return reader_fail(x->in,
				   "an element's text passes the limit of %zu "
				   "bytes",
				   MAX_TEXT);
	buf_add(&x->text, text);
	return true;
}

/* Before Xcode 14.3 a stack is only addresses, in decimal. */
static bool push_addresses(struct export *x)
{
	struct span text = buf_span(&x->text), word;
	struct buf name = { 0 };
	uint64_t address;
	bool ok = true;

	while (ok && span_take_word(&text, &word)) {
		if (!span_to_u64(word, &address)) {
			ok = reader_fail(x->in, "\"%.*s\" is no address",
					 SPAN_ARG(word));
			break;
		}
		name.len = 0;
		buf_str(&name, "0x");
		buf_hex(&name, address);
		ok = stack_push(x->in, &x->stack,
				profile_frame(&x->c->profile, buf_span(&name)));
	}
	buf_deinit(&name);
	return ok;
}

/* Moves the frames that an element has gathered to `runs`. */
static bool store_run(struct export *x, struct element *element)
{
	size_t count = x->stack.len - element->first;

	if (count > MAX_STORED_FRAMES - x->runs.len)
		return reader_fail(x->in,
				   "the backtraces pass the limit of %zu "
				   "frames in all",
				   MAX_STORED_FRAMES);
	element->item.value = x->runs.len;
	element->item.count = (uint32_t)count;
	for (size_t i = element->first; i < x->stack.len; i++)
		ids_push(&x->runs, x->stack.at[i]);
	x->stack.len = element->first;
	return true;
}

/* Completes an element that is no ref, from what it held. */
static bool define(struct export *x, struct element *element)
{
	struct span text = span_trim(buf_span(&x->text));

	switch (element->kind) {
	case ELEMENT_ADDRESSES:
		return push_addresses(x) && store_run(x, element);
	case ELEMENT_BACKTRACE:
		return store_run(x, element);
	case ELEMENT_STATE:
		element->item.value = !text.len || span_is(text, "Running") ||
				      span_is(text, "Unknown");
		return true;
	case ELEMENT_TIME:
	case ELEMENT_WEIGHT:
	case ELEMENT_CYCLES:
		return span_to_u64(text, &element->item.value) ||
		       reader_fail(x->in,
				   "expected a whole number, not \"%.*s\"",
				   SPAN_ARG(text));
	default:
		return true;
	}
}

/* Gives a finished element to the one around it. */
static bool deliver(struct export *x, struct item item)
{
	enum element_kind parent =
		x->depth ? x->open[x->depth - 1].kind : ELEMENT_OTHER;

	if (parent == ELEMENT_ROW) {
		x->row[item.kind] = item;
	} else if (parent != ELEMENT_BACKTRACE) {
		return true;
	} else if (item.kind == ELEMENT_FRAME) {
		return stack_push(x->in, &x->stack, (uint32_t)item.value);
	} else if (item.kind == ELEMENT_BACKTRACE ||
		   item.kind == ELEMENT_ADDRESSES) {
		for (uint32_t i = 0; i < item.count; i++)
			if (!stack_push(x->in, &x->stack,
					x->runs.at[item.value + i]))
				return false;
	}
	return true;
}

static uint32_t row_node(struct export *x)
{
	struct profile *profile = &x->c->profile;
	struct item thread = x->row[ELEMENT_THREAD],
		    run = x->row[ELEMENT_BACKTRACE];
	uint32_t root = PROFILE_ROOT, node;
	uint64_t key;

	if (x->c->threads && thread.kind)
		root = profile_child(profile, root, (uint32_t)thread.value);
	if (!run.count)
		return root;
	key = (uint64_t)root << 32 | run.value;
	if (!map64_get(&x->nodes, key, &node)) {
		node = stack_node(profile, root, &x->runs, (size_t)run.value,
				  (size_t)run.value + run.count);
		map64_set(&x->nodes, key, node);
	}
	return node;
}

static void note_facts(struct export *x, uint64_t time)
{
	struct recording *recording = &x->c->recording;
	uint64_t interval = x->row[ELEMENT_WEIGHT].value;

	recording->profiler = "xctrace";
	if (time > recording->span)
		recording->span = time;
	/* There is a rate only if every row has one weight. */
	if (x->rows == 1 && interval)
		recording->rate = 1e9 / (double)(x->interval = interval);
	else if (interval != x->interval)
		recording->rate = 0;
}

static bool add_row(struct export *x)
{
	struct collapse *c = x->c;
	struct item state = x->row[ELEMENT_STATE];
	uint64_t time = x->row[ELEMENT_TIME].value;

	if (x->foreign) {
		x->foreign_rows++;
		return true;
	}
	if (!x->rows++)
		x->first_time = time;
	if (!x->row[ELEMENT_TIME].kind && (c->times || collapse_has_span(c)) &&
	    !collapse_do_without_times(c))
		return reader_fail(x->in, "a row has no <sample-time>, which "
					  "--from, --to and --times need");
	time = time > x->first_time ? time - x->first_time : 0;
	note_facts(x, time);
	c->thread = x->row[ELEMENT_THREAD].count;
	if (x->weight && !x->row[x->weight].kind)
		return reader_fail(x->in, "a row has no <%s> for --weight %s",
				   x->weight == ELEMENT_WEIGHT ? "weight"
							       : "cycle-weight",
				   c->weight);
	if (state.kind && !state.value && !c->idle &&
	    collapse_covers(c, time)) {
		collapse_leave_out(c, COLLAPSE_IDLE, 1);
		return true;
	}
	return collapse_add_timed(c, row_node(x),
				  x->weight ? x->row[x->weight].value : 1, 1,
				  time);
}

bool export_close(struct export *x)
{
	struct element *element = &x->open[--x->depth];

	x->wants_text = false;
	if (element->kind == ELEMENT_OTHER || element->kind == ELEMENT_SCHEMA)
		return true;
	if (element->kind == ELEMENT_ROW)
		return add_row(x);
	if (element->is_ref) {
		x->stack.len = element->first;
	} else {
		if (!define(x, element))
			return false;
		if (element->has_id)
			items_set(&x->items, element->id, element->item);
	}
	return deliver(x, element->item);
}

bool export_finish(struct export *x)
{
	x->in->line = 0;
	if (!x->rows && x->schema.len)
		return reader_fail(x->in,
				   "the table \"%s\" is no profile; export "
				   "with --xpath " XPATH,
				   buf_string(&x->schema));
	if (!x->rows)
		return reader_fail(x->in,
				   "no rows; export with --xpath " XPATH);
	if (x->foreign_rows)
		reader_warn(x->in,
			    "left out %" PRIu64 " row%s of other tables, such "
			    "as \"%s\"",
			    x->foreign_rows, x->foreign_rows > 1 ? "s" : "",
			    buf_string(&x->schema));
	return true;
}
