/* The lines that name a function or a call, and the cost lines after them. */
#include "parse.h"

#include "header.h"
#include "lib/names/names.h"

struct parser {
	struct graph *graph;
	struct collapse *c;
	struct reader *in;
	struct header header;
	uint32_t function, callee; /* GRAPH_TOP before any is named */
	uint32_t object, callee_object;
	bool in_call; /* the next cost line is that of a call */
	struct strtab functions, objects;
	struct map64 function_ids, object_ids;
	struct buf name;
};

/*
 * callgrind adds "'2" in recursion, and "'caller" for --separate-callers. The
 * quote of a Rust lifetime follows "<", "&" or a space.
 */
static struct span without_context(struct span name)
{
	for (size_t i = 1; i < name.len; i++)
		if (name.ptr[i] == '\'' &&
		    span_find_char(SPAN("<& "), name.ptr[i - 1]) == SPAN_NONE)
			return span_head(name, i);
	return name;
}

/* A function without a symbol is "0x00000000001090c0", or cachegrind's "???".
 */
static uint32_t frame_of(struct parser *p, struct span name, struct span object)
{
	struct profile *profile = &p->c->profile;
	struct span rest;
	uint64_t address;

	if (p->header.is_xdebug)
		return profile_frame(profile, name);
	rest = name = without_context(name);
	if (span_is(object, "???"))
		object.len = 0;
	p->name.len = 0;
	if (object.len && span_take(&rest, "0x") &&
	    span_take_hex(&rest, &address) && !rest.len)
		name_from_bounds(&p->name, object, address);
	else if (span_is(name, "???"))
		name_from_module(&p->name, object);
	else
		return collapse_symbol(p->c, name);
	return profile_frame(profile, buf_span(&p->name));
}

/*
 * Functions of one name are taken as one: that may hide a caller that is
 * certain, but never shows a wrong one. An address is a name only in its
 * object.
 */
static uint32_t function_of(struct parser *p, struct span name, uint32_t object)
{
	uint32_t index;

	p->name.len = 0;
	if (span_starts(name, "0x") || span_is(name, "???"))
		buf_u64(&p->name, object);
	buf_char(&p->name, ' ');
	buf_add(&p->name, name);
	index = strtab_intern(&p->functions, buf_span(&p->name));
	if (index == p->graph->function_count)
		graph_add_function(
			p->graph,
			frame_of(p, name, strtab_get(&p->objects, object)));
	return index;
}

/* "(12) name" defines an id, and "(12)" uses it. "(below main)" has none. */
static bool take_id(struct span *text, uint64_t *id)
{
	struct span rest = *text;

	if (!span_take(&rest, "(") || !span_take_u64(&rest, id) ||
	    !span_take(&rest, ")"))
		return false;
	*text = span_trim_left(rest);
	return true;
}

static bool read_function(struct parser *p, struct span text, uint32_t object,
			  uint32_t *function)
{
	struct span name = text;
	uint64_t id;
	bool has_id = take_id(&name, &id);

	if (has_id && !name.len)
		return map64_get(&p->function_ids, id, function) ||
		       reader_fail(p->in,
				   "no earlier line names function %.*s; lines "
				   "are missing",
				   SPAN_ARG(text));
	*function = function_of(p, name, object);
	if (has_id)
		map64_set(&p->function_ids, id, *function);
	return true;
}

static uint32_t read_object(struct parser *p, struct span name)
{
	uint32_t object = 0;
	uint64_t id;
	bool has_id = take_id(&name, &id);

	if (has_id && !name.len) {
		map64_get(&p->object_ids, id, &object);
		return object;
	}
	object = strtab_intern(&p->objects, name);
	if (has_id)
		map64_set(&p->object_ids, id, object);
	return object;
}

/* "fn=(1) main". Files and jumps say nothing about stacks. */
static bool read_setting(struct parser *p, struct span key, struct span value)
{
	uint64_t id;

	if (span_is(key, "fn"))
		return read_function(p, value, p->object, &p->function);
	if (span_is(key, "cfn"))
		return read_function(p, value, p->callee_object, &p->callee);
	if (span_is(key, "calls")) {
		p->in_call = true;
		p->callee_object = p->object;
		return p->callee ||
		       reader_fail(p->in, "a call with no \"cfn=\"");
	}
	if (span_is(key, "ob")) {
		p->object = p->callee_object = read_object(p, value);
	} else if (span_is(key, "cob")) {
		p->callee_object = read_object(p, value);
	} else if (span_is(key, "jfn") || span_is(key, "frfn")) {
		struct span name = value;
		uint32_t unused;

		if (take_id(&name, &id) && name.len)
			return read_function(p, value, p->object, &unused);
	}
	return true;
}

/* "+1 40 3": the positions, then a cost for each event. */
static bool read_costs(struct parser *p, struct span line)
{
	struct header *header = &p->header;
	struct function *function = &p->graph->functions[p->function];
	bool in_call = p->in_call;
	struct span word;
	uint64_t cost, scaled;

	p->in_call = false;
	if (!header->scale)
		return reader_fail(p->in, "costs before any \"events:\" line; "
					  "expected callgrind's format");
	span_take_word(&line, &word);
	for (size_t i = 1; i < header->positions; i++)
		span_take_word(&line, &word);
	if (!header_cost(header, line, &cost)) {
		reader_skip(p->in, "expected a position and whole numbers");
		return true;
	}
	if (__builtin_mul_overflow(cost, header->scale, &scaled))
		return collapse_overflow(p->c);
	if (in_call) {
		graph_add_call(p->graph, p->function, p->callee, scaled);
		return true;
	}
	header->seen += cost;
	return !__builtin_add_overflow(function->self, scaled,
				       &function->self) ||
	       collapse_overflow(p->c);
}

static bool read_line(struct parser *p, struct span line)
{
	struct span key = span_head(line, 0), value;
	char first = line.ptr[0];

	if (char_is_digit(first) || first == '+' || first == '-' ||
	    first == '*')
		return read_costs(p, line);
	while (key.len < line.len && char_is_alpha(line.ptr[key.len]))
		key.len++;
	value = span_from(line, key.len);
	if (key.len && span_take(&value, "="))
		return read_setting(p, key, span_trim_left(value));
	if (key.len && span_take(&value, ":"))
		return header_read(&p->header, key, span_trim_left(value));
	/* Xdebug parts the runs in one file with "==== NEW PROFILING FILE". */
	if (p->header.scale && first != '#' && first != '=')
		reader_skip(p->in, "expected costs, KEY=VALUE or KEY: VALUE");
	return true;
}

bool callgrind_read(struct graph *graph, struct collapse *c, struct reader *in)
{
	struct parser p = {
		.graph = graph, .c = c, .in = in, .header = { .c = c }
	};
	struct span line;
	bool ok = true;

	strtab_intern(&p.objects, SPAN(""));
	strtab_intern(&p.functions, SPAN(""));
	graph_add_function(graph, PROFILE_NONE);
	c->name_flags |= NAME_DROP_VERSION;
	while (ok && reader_next(in, &line)) {
		line = span_trim(line);
		ok = !line.len || read_line(&p, line);
	}
	in->line = 0;
	header_finish(&p.header);
	if (!p.header.scale)
		reader_fail(in, "no \"events:\" line; expected the output of "
				"callgrind, cachegrind or Xdebug");
	strtab_deinit(&p.functions);
	strtab_deinit(&p.objects);
	map64_deinit(&p.function_ids);
	map64_deinit(&p.object_ids);
	buf_deinit(&p.name);
	return !in->failed;
}
