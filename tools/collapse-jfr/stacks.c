#include "stacks.h"

#include "lib/names/pool.h"
#include "lib/profile/stack.h"

/* Marks a node in `nodes`, whose own indexes stay far below it. */
#define TRUNCATED 0x80000000u

void stacks_deinit(struct stacks *s)
{
	map64_deinit(&s->method_frames);
	map64_deinit(&s->thread_roots);
	map64_deinit(&s->class_frames);
	map64_deinit(&s->nodes);
	ids_deinit(&s->frames);
	ids_deinit(&s->trail);
	buf_deinit(&s->name);
	buf_deinit(&s->part);
}

/* Lasts until the next call. */
static struct span text_of(struct stacks *s, struct value value,
			   const char *member)
{
	s->part.len = 0;
	value_text(s->chunk, value_member(s->chunk, value, member), &s->part);
	return buf_span(&s->part);
}

/*
 * "java/util/Map". A hidden class ends in an address that changes with each
 * run: "A$$Lambda$14+0x0800c031f0/1823", "LambdaForm$MH.0x7f2a".
 */
static void add_class(struct buf *out, struct span class)
{
	for (size_t i = 0; i < class.len; i++) {
		char c = class.ptr[i];

		if ((c == '/' || c == '.' || c == '+') && i + 1 < class.len &&
		    char_is_digit(class.ptr[i + 1]))
			break;
		buf_char(out, c == '/' ? '.' : c);
	}
}

static uint32_t name_method(struct stacks *s, struct value method)
{
	struct collapse *c = s->jfr->c;
	struct value class = value_member(s->chunk, method, "type");

	/* async-profiler's sign of native code, whose "class" is a library. */
	if (span_ends(text_of(s, method, "descriptor"), ")L;"))
		return collapse_symbol(c, text_of(s, method, "name"));
	s->name.len = 0;
	add_class(&s->name, text_of(s, class, "name"));
	if (s->name.len)
		buf_char(&s->name, '.');
	buf_add(&s->name, text_of(s, method, "name"));
	return profile_frame(&c->profile, buf_span(&s->name));
}

static uint32_t method_frame(struct stacks *s, struct value method)
{
	uint32_t frame;

	if (!map64_get(&s->method_frames, method.at, &frame)) {
		frame = name_method(s, method);
		map64_set(&s->method_frames, method.at, frame);
	}
	return frame;
}

/* "[[I", "[Ljava/lang/String;" */
static void add_type_name(struct buf *out, struct span type)
{
	static const char *const primitives[] = { "byte",  "char",   "double",
						  "float", "int",    "long",
						  "short", "boolean" };
	size_t dimensions = 0, letter = SPAN_NONE;

	while (span_take(&type, "["))
		dimensions++;
	if (dimensions && span_take(&type, "L"))
		span_take_last(&type, ";");
	else if (dimensions && type.len == 1)
		letter = span_find_char(SPAN("BCDFIJSZ"), type.ptr[0]);
	add_class(out,
		  letter == SPAN_NONE ? type : span_of(primitives[letter]));
	while (dimensions--)
		buf_str(out, "[]");
}

uint32_t stacks_class(struct stacks *s, struct value class)
{
	uint32_t frame;

	if (!map64_get(&s->class_frames, class.at, &frame)) {
		s->name.len = 0;
		add_type_name(&s->name, text_of(s, class, "name"));
		frame = profile_frame(&s->jfr->c->profile, buf_span(&s->name));
		map64_set(&s->class_frames, class.at, frame);
	}
	return frame;
}

static uint32_t thread_root(struct stacks *s, struct value thread)
{
	struct profile *profile = &s->jfr->c->profile;
	uint32_t root = PROFILE_ROOT;
	struct span name;

	if (!s->jfr->c->threads ||
	    map64_get(&s->thread_roots, thread.at, &root))
		return root;
	name = text_of(s, thread, "javaName");
	if (!name.len)
		name = text_of(s, thread, "osName");
	if (!name.len)
		name = value_number(s->chunk,
				    value_member(s->chunk, thread, "virtual"))
			       ? SPAN("[virtual thread]")
			       : SPAN("[unnamed thread]");
	if (!s->jfr->options->numbers)
		name = name_of_pool(name);
	root = profile_child(profile, root, profile_frame(profile, name));
	map64_set(&s->thread_roots, thread.at, root);
	return root;
}

/* Fills `frames`, leaf first. */
static void read_frames(struct stacks *s, struct value trace)
{
	struct chunk *chunk = s->chunk;
	uint32_t at, method;
	const struct field *list = value_find(chunk, trace, "frames", &at);
	struct field item;

	s->frames.len = 0;
	if (!list || !list->array)
		return;
	item = *list;
	item.array = false;
	method = chunk_field(chunk, item.type, "method");
	for (uint32_t n = value_count(chunk, &at); n && !chunk->in->failed;
	     n--) {
		struct value frame = value_take(chunk, &at, &item);
		struct value found = { CHUNK_NONE, 0 };

		/* It is the first field in every writer that is known. */
		if (method == 0 && frame.type != CHUNK_NONE)
			found = value_take(
				chunk, &frame.at,
				&chunk->fields[chunk->types[frame.type]
						       .first_field]);
		else
			found = value_member(chunk, frame, "method");
		stack_push(chunk->in, &s->frames, method_frame(s, found));
	}
}

static uint32_t make_node(struct stacks *s, uint32_t root, struct value trace)
{
	struct profile *profile = &s->jfr->c->profile;
	bool truncated = value_number(
		s->chunk, value_member(s->chunk, trace, "truncated"));
	uint32_t node = root;

	read_frames(s, trace);
	if (truncated)
		ids_push(&s->frames,
			 profile_frame(profile, SPAN("[truncated]")));
	if (root != s->trail_root)
		s->trail.len = 0;
	s->trail_root = root;
	for (size_t i = 0; i < s->frames.len; i++)
		node = profile_follow(profile, &s->trail, i, node,
				      s->frames.at[s->frames.len - 1 - i]);
	return truncated ? node | TRUNCATED : node;
}

uint32_t stacks_node(struct stacks *s, struct value thread, struct value trace,
		     bool *truncated)
{
	uint32_t root = thread_root(s, thread), node;
	uint64_t key = (uint64_t)root << 32 | trace.at;

	if (!map64_get(&s->nodes, key, &node)) {
		node = make_node(s, root, trace);
		map64_set(&s->nodes, key, node);
	}
	*truncated = node & TRUNCATED;
	return node & ~TRUNCATED;
}
