/*
 * A finished table of symbols as bytes: their number, their entries, and the
 * names that are not in the file's own strings.
 */
#include "lib/object/symbols.h"

#include "lib/base/bytes.h"
#include "lib/base/mem.h"

struct saved {
	uint64_t start, end;
	uint32_t name; /* in the strings, or past them in the other names */
	uint32_t outer_plus_one : 29, open : 1, binding : 2;
};

bool symbols_save(struct buf *out, const struct symbols *table,
		  struct span strings)
{
	uint64_t count = table->len;
	struct buf others = { 0 };
	bool fits;

	buf_reserve(out, sizeof count + table->len * sizeof(struct saved));
	buf_add(out, (struct span){ (const char *)&count, sizeof count });
	for (const struct symbol *s = table->at; s < table->at + count; s++) {
		size_t name = (uintptr_t)s->name - (uintptr_t)strings.ptr;
		struct saved saved;

		if (name >= strings.len) {
			name = strings.len + others.len;
			buf_add(&others,
				(struct span){ s->name, strlen(s->name) + 1 });
		}
		saved = (struct saved){ s->start,     s->end,  (uint32_t)name,
					s->outer + 1, s->open, s->binding };
		buf_add(out,
			(struct span){ (const char *)&saved, sizeof saved });
	}
	buf_add(out, buf_span(&others));
	fits = count >> 29 == 0 && strings.len + others.len <= UINT32_MAX;
	buf_deinit(&others);
	return fits;
}

bool symbols_restore(struct symbols *table, struct span bytes,
		     struct span strings, struct strtab *names)
{
	uint64_t count = 0;
	struct span others;

	if (bytes.len >= sizeof count)
		memcpy(&count, bytes.ptr, sizeof count);
	bytes = span_from(bytes, sizeof count);
	if (!count || count > bytes.len / sizeof(struct saved))
		return false;
	others = span_from(bytes, (size_t)count * sizeof(struct saved));
	symbols_reserve(table, (size_t)count);
	for (size_t i = 0; i < count; i++) {
		struct saved saved;
		struct symbol *s = &table->at[i];

		memcpy(&saved, bytes.ptr + i * sizeof saved, sizeof saved);
		if (saved.outer_plus_one > i)
			return false;
		*s = (struct symbol){
			saved.start, saved.end,	    NULL,
			saved.open,  saved.binding, saved.outer_plus_one - 1u
		};
		if (saved.name < strings.len) {
			s->name = strings.ptr + saved.name;
		} else {
			uint32_t id = strtab_intern(
				names,
				bytes_string(others, saved.name - strings.len));

			s->name = strtab_get(names, id).ptr;
		}
	}
	table->len = (size_t)count;
	return true;
}
