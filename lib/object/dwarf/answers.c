#include "lib/object/dwarf/answers.h"

#include "lib/base/cursor.h"
#include "lib/base/mem.h"

void answers_init(struct answers *a)
{
	*a = (struct answers){ 0 };
	strtab_intern(&a->strings, SPAN(""));
}

void answers_deinit(struct answers *a)
{
	strtab_deinit(&a->strings);
	map64_deinit(&a->by_vaddr);
	free(a->at);
	free(a->calls);
}

const struct answer *answers_find(const struct answers *a, uint64_t vaddr)
{
	uint32_t index;

	return map64_get(&a->by_vaddr, vaddr, &index) ? &a->at[index] : NULL;
}

void answers_start(struct answers *a, uint64_t vaddr)
{
	map64_set(&a->by_vaddr, vaddr, (uint32_t)a->count);
	a->at = mem_grow(a->at, &a->cap, a->count + 1, sizeof *a->at);
	a->at[a->count++] =
		(struct answer){ vaddr, (uint32_t)a->call_count, 0 };
}

void answers_add_call(struct answers *a, struct answer_call call)
{
	a->calls = mem_grow(a->calls, &a->call_cap, a->call_count + 1,
			    sizeof call);
	a->calls[a->call_count++] = call;
	a->at[a->count - 1].count++;
}

static void add_varint(struct buf *out, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		buf_char(out, (char)(value | 0x80));
	buf_char(out, (char)value);
}

void answers_format(struct buf *out, const struct answers *a)
{
	add_varint(out, a->strings.count);
	for (uint32_t i = 1; i < a->strings.count; i++) {
		add_varint(out, strtab_get(&a->strings, i).len);
		buf_add(out, strtab_get(&a->strings, i));
	}
	for (size_t i = 0; i < a->count; i++) {
		add_varint(out, a->at[i].vaddr);
		add_varint(out, a->at[i].count);
		for (uint32_t k = 0; k < a->at[i].count; k++) {
			struct answer_call call = a->calls[a->at[i].first + k];

			add_varint(out, call.function);
			add_varint(out, call.source);
			add_varint(out, call.file);
			add_varint(out, call.line);
		}
	}
}

static uint32_t take_below(struct cursor *in, uint64_t limit)
{
	uint64_t value = cursor_varint(in);

	in->failed |= value >= limit;
	return in->failed ? 0 : (uint32_t)value;
}

bool answers_parse(struct answers *a, struct span bytes)
{
	struct cursor in = cursor_at(bytes, 0);
	uint32_t strings = take_below(&in, UINT32_MAX);

	for (uint32_t i = 1; i < strings && !in.failed; i++) {
		struct span string = cursor_bytes(&in, cursor_varint(&in));

		in.failed |= strtab_intern(&a->strings, string) != i;
	}
	while (in.rest.len && !in.failed) {
		answers_start(a, cursor_varint(&in));
		for (uint32_t left = take_below(&in, MAX_INLINED + 1); left;
		     left--) {
			struct answer_call call;

			call.function = take_below(&in, strings);
			call.source = take_below(&in, strings);
			call.file = take_below(&in, strings);
			call.line = take_below(&in, UINT64_C(1) << 32);
			answers_add_call(a, call);
		}
	}
	if (in.failed) {
		answers_deinit(a);
		answers_init(a);
	}
	return !in.failed;
}
