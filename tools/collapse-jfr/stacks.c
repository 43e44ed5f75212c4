#include "stacks.h"

#include "lib/names/jit.h"
#include "lib/names/pool.h"
#include "lib/profile/stack.h"

/* Marks a node in `nodes`, whose own indexes stay far below it. */
#define TRUNCATED 0x80000000u

void stacks_deinit(struct stacks *s)
{
	map64_deinit(&s->method_frames);
	map64_deinit(&s->thread_roots);
	map64_deinit(&s->threads);
	map64_deinit(&s->class_frames);
	map64_deinit(&s->nodes);
	ids_deinit(&s->frames);
	keymap_deinit(&s->key_frames);
	for (size_t i = 0; i < TRAILS; i++)
		ids_deinit(&s->trails[i]);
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

static uint64_t number_of(struct stacks *s, struct value value,
			  const char *member)
{
	return value_number(s->chunk, value_member(s->chunk, value, member));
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

/* The frame for what is in `name`. */
static uint32_t java_frame(struct stacks *s)
{
	s->part.len = 0;
	name_from_java(&s->part, buf_span(&s->name));
	return profile_frame(&s->jfr->c->profile, buf_span(&s->part));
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
	return java_frame(s);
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
		frame = java_frame(s);
		map64_set(&s->class_frames, class.at, frame);
	}
	return frame;
}

static struct span thread_name(struct stacks *s, struct value thread)
{
	if (text_of(s, thread, "javaName").len ||
	    text_of(s, thread, "osName").len)
		return buf_span(&s->part);
	return number_of(s, thread, "virtual") ? SPAN("[virtual thread]")
					       : SPAN("[unnamed thread]");
}

/* Also sets the thread of the samples to come. */
static uint32_t enter_thread(struct stacks *s, struct value thread)
{
	struct collapse *c = s->jfr->c;
	uint32_t root = PROFILE_ROOT;
	struct span name;
	uint64_t tid;

	if (map64_get(&s->thread_roots, thread.at, &root)) {
		if (c->times)
			map64_get(&s->threads, thread.at, &c->thread);
		return root;
	}
	tid = number_of(s, thread, "osThreadId");
	name = thread_name(s, thread);
	collapse_thread(c, THREAD_NO_ID,
			tid && tid <= INT64_MAX ? (int64_t)tid : THREAD_NO_ID,
			name);
	if (!s->jfr->options->numbers)
		name = name_of_pool(name);
	if (c->threads)
		root = profile_child(&c->profile, root,
				     profile_frame(&c->profile, name));
	map64_set(&s->thread_roots, thread.at, root);
	map64_set(&s->threads, thread.at, c->thread);
	return root;
}

/* Takes a frame that is a method's key and other numbers, as the JDK's are. */
static uint32_t take_plain_frame(struct stacks *s, uint32_t *at,
				 const struct type *type)
{
	struct chunk *chunk = s->chunk;
	uint32_t start = *at;
	uint64_t key = value_varint(chunk, at);
	uint32_t frame;

	value_skip_varints(chunk, at, type->field_count - 1);
	if (!keymap_get(&s->key_frames, key, &frame)) {
		frame = method_frame(
			s, value_take(chunk, &start,
				      &chunk->fields[type->first_field]));
		keymap_set(&s->key_frames, key, frame);
	}
	return frame;
}

/* Fills `frames`, leaf first. */
static void read_frames(struct stacks *s, struct value trace)
{
	struct chunk *chunk = s->chunk;
	uint32_t at;
	const struct field *list = value_find(chunk, trace, "frames", &at);
	struct field item;
	bool plain;

	s->frames.len = 0;
	if (!list || !list->array || list->type == CHUNK_NONE)
		return;
	item = *list;
	item.array = false;
	plain = !item.pooled && chunk->types[item.type].all_varints &&
		chunk_field(chunk, item.type, "method") == 0;
	for (uint32_t n = value_count(chunk, &at); n && !chunk->in->failed; n--)
		stack_push(
			chunk->in, &s->frames,
			plain ? take_plain_frame(s, &at,
						 &chunk->types[item.type])
			      : method_frame(s,
					     value_member(chunk,
							  value_take(chunk, &at,
								     &item),
							  "method")));
}

static uint32_t make_node(struct stacks *s, uint32_t root, struct value trace)
{
	struct profile *profile = &s->jfr->c->profile;
	bool truncated = number_of(s, trace, "truncated");
	struct ids *trail = &s->trails[root % TRAILS];
	uint32_t node = root;

	read_frames(s, trace);
	if (truncated)
		ids_push(&s->frames,
			 profile_frame(profile, SPAN("[truncated]")));
	if (root != s->trail_roots[root % TRAILS])
		trail->len = 0;
	s->trail_roots[root % TRAILS] = root;
	for (size_t i = 0; i < s->frames.len; i++)
		node = profile_follow(profile, trail, i, node,
				      s->frames.at[s->frames.len - 1 - i]);
	return truncated ? node | TRUNCATED : node;
}

uint32_t stacks_node(struct stacks *s, struct value thread, struct value trace,
		     bool *truncated)
{
	uint32_t root = enter_thread(s, thread), node;
	uint64_t key = (uint64_t)root << 32 | trace.at;

	if (!map64_get(&s->nodes, key, &node)) {
		node = make_node(s, root, trace);
		map64_set(&s->nodes, key, node);
	}
	*truncated = node & TRUNCATED;
	return node & ~TRUNCATED;
}
