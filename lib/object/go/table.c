/* The header of the pclntab, and its record of each function. */
#include "lib/object/go/table.h"

enum {
	/* The places of these among a record's variable parts. */
	PCDATA_INLINE_INDEX = 2,
	FUNCDATA_INLINE_TREE = 3,
};

static uint64_t header_word(const struct go_table *t, struct span bytes,
			    unsigned index)
{
	return go_number(t, bytes, 8 + index * t->word, t->word);
}

/* The part of the table whose offset is in a word of the header. */
static struct span part(const struct go_table *t, struct span bytes,
			unsigned index)
{
	uint64_t at = header_word(t, bytes, index);

	return bytes_slice(bytes, at, bytes.len - at);
}

/* Since Go 1.18 the index holds 32-bit offsets in place of addresses. */
static unsigned index_field(const struct go_table *t)
{
	return t->layout >= GO_1_18 ? 4 : t->word;
}

static void find_parts(struct go_table *t, struct span bytes)
{
	unsigned first = t->layout >= GO_1_18 ? 3 : 2;

	if (t->layout == GO_1_2) {
		t->index = span_from(bytes, 8 + t->word);
		t->records = t->names = t->steps = bytes;
	} else {
		t->names = part(t, bytes, first);
		t->units = part(t, bytes, first + 1);
		t->files = part(t, bytes, first + 2);
		t->steps = part(t, bytes, first + 3);
		t->index = t->records = part(t, bytes, first + 4);
	}
	t->names = bytes_terminated(t->names);
	t->files = bytes_terminated(t->files);
	if (t->layout >= GO_1_18)
		t->text = header_word(t, bytes, 2);
}

bool go_table_init(struct go_table *t, const struct elf *elf, struct span bytes)
{
	static const uint32_t magics[] = { 0xfffffffb, 0xfffffffa, 0xfffffff0,
					   0xfffffff1 };
	uint64_t magic = elf_number(&elf->image, bytes, 0, 4), count;

	*t = (struct go_table){ .image = elf->image,
				.quantum = (unsigned)bytes_little(bytes, 6, 1),
				.word = (unsigned)bytes_little(bytes, 7, 1) };
	while (t->layout < GO_1_20 && magics[t->layout] != magic)
		t->layout++;
	if (magics[t->layout] != magic || bytes_little(bytes, 4, 2) ||
	    !t->quantum || t->quantum > 4 ||
	    t->word != (elf->image.wide ? 8 : 4))
		return false;
	count = header_word(t, bytes, 0);
	if (!count || count > bytes.len)
		return false;
	t->count = (size_t)count;
	find_parts(t, bytes);
	return t->names.len && t->index.len / index_field(t) > 2 * count;
}

static uint64_t start_of(const struct go_table *t, size_t index)
{
	unsigned size = index_field(t);

	return t->text + go_number(t, t->index, 2 * index * size, size);
}

/* `fields` is the record after its first field, the function's address. */
static void read_source(const struct go_table *t, struct span fields,
			struct go_function *f)
{
	uint64_t at = t->layout >= GO_1_20 ? 40 : 36;
	uint64_t tables = go_number(t, fields, 24, 4);
	unsigned size = index_field(t);

	f->files = (uint32_t)go_number(t, fields, 16, 4);
	f->lines = (uint32_t)go_number(t, fields, 20, 4);
	f->unit = (uint32_t)go_number(t, fields, 28, 4);
	f->flags = (unsigned)go_number(t, fields, at - 3, 1);
	if (tables <= PCDATA_INLINE_INDEX ||
	    go_number(t, fields, at - 1, 1) <= FUNCDATA_INLINE_TREE)
		return;
	f->inline_indexes =
		(uint32_t)go_number(t, fields, at + 4 * PCDATA_INLINE_INDEX, 4);
	at += 4 * tables;
	at += at % size; /* pointers are aligned */
	f->inline_tree = go_number(
		t, fields, at + (uint64_t)size * FUNCDATA_INLINE_TREE, size);
	f->has_inline_tree =
		f->inline_indexes &&
		f->inline_tree != (t->layout >= GO_1_18 ? UINT32_MAX : 0);
}

struct go_function go_function(const struct go_table *t, size_t index)
{
	unsigned size = index_field(t);
	uint64_t at = go_number(t, t->index, (2 * index + 1) * size, size);
	struct span fields = span_from(span_from(t->records, at), size);
	uint64_t name = go_number(t, fields, 0, 4);
	struct go_function f = {
		.start = start_of(t, index),
		.end = start_of(t, index + 1),
		.name = fields.len && name < t->names.len ? t->names.ptr + name
							  : "",
		.frame_sizes = (uint32_t)go_number(t, fields, 12, 4),
	};

	if (t->layout >= GO_1_16)
		read_source(t, fields, &f);
	return f;
}

bool go_function_at(const struct go_table *t, uint64_t vaddr,
		    struct go_function *f)
{
	size_t low = 0, high = t->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (start_of(t, middle) <= vaddr)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low)
		return false;
	*f = go_function(t, low - 1);
	return vaddr < f->end && *f->name;
}

void go_add_symbols(const struct go_table *t, struct symbols *out)
{
	for (size_t i = 0; i < t->count; i++) {
		struct go_function f = go_function(t, i);

		/* "go:textfipsstart" and its like mark places, and never run.
		 */
		if (*f.name && strncmp(f.name, "go:textfips", 11) != 0)
			symbols_add(out, (struct symbol){
						 .start = f.start,
						 .end = f.end,
						 .name = f.name,
						 .binding = BINDING_LOCAL });
	}
}
