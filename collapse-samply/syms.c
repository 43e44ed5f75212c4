/*
 * The .syms.json that `samply record --unstable-presymbolicate` writes. Only
 * "symbol" is used: "frames" holds the inlined calls at one address of a
 * function, and would invent calls at all the others.
 */
#include "libs.h"

#include "lib/base/search.h"
#include "lib/object/build_id.h"
#include "lib/os/os.h"

#include <inttypes.h>

#define NO_NAME UINT32_MAX

/* A range of consecutive sampled addresses that belong to one symbol. */
struct symbol_range {
	uint64_t first, last;
	uint32_t name;
};

struct syms {
	struct json_doc doc;
	struct libs *libs;
	struct ids strings; /* maps the file's string indexes to libs->names */
	struct ids symbols; /* the same for one library's symbol_table */
	struct json_ints pair;
	struct strtab identities;
	struct ids identity_libs;
	struct buf scratch;
};

/*
 * Normalizes a debug id, so that "04030201-0605-...-0b0c0d0e0f10" and
 * "040302010605...0B0C0D0E0F100" compare equal.
 */
static struct span identity(struct buf *out, struct span id, struct span name)
{
	out->len = 0;
	build_id_add_digits(out, id);
	if (out->len == UUID_DIGITS)
		buf_char(out, '0');
	buf_char(out, ' ');
	buf_add(out, name);
	return buf_span(out);
}

/* Copies of one file are separate libraries, which share the first's symbols.
 */
static void index_libs(struct syms *s)
{
	for (size_t i = 0; i < s->libs->len; i++) {
		struct lib *lib = &s->libs->at[i];
		uint32_t id = strtab_intern(
			&s->identities, identity(&s->scratch, lib->breakpad_id,
						 lib->debug_name));

		if (id == s->identity_libs.len)
			ids_push(&s->identity_libs, (uint32_t)i);
		lib->named_by = s->identity_libs.at[id];
	}
}

static bool read_strings(struct syms *s)
{
	struct json_items rows;

	json_items_init(&rows, &s->doc,
			json_member(s->doc.root, "string_table"),
			"\"string_table\"");
	while (json_items_next(&rows))
		ids_push(&s->strings,
			 strtab_intern(&s->libs->names, json_text(rows.item)));
	json_items_deinit(&rows);
	return !s->doc.in->failed;
}

/* In stripped code, samply calls the function at 0x1a20 "fun_1a20". */
static bool is_invented(struct span name, const json_t *symbol)
{
	uint64_t address;

	return !name.len || span_is(name, "UNKNOWN") ||
	       (span_take(&name, "fun_") && span_take_hex(&name, &address) &&
		!name.len &&
		address == (uint64_t)json_integer_value(
				   json_member(symbol, "rva")));
}

static bool add_symbol(struct syms *s, const json_t *symbol)
{
	uint64_t string;
	uint32_t name;

	if (!json_member_u64(&s->doc, symbol, "symbol", "a symbol", &string))
		return false;
	if (string >= s->strings.len)
		return reader_fail(s->doc.in,
				   "a symbol's name is string %" PRIu64
				   ", which is out of range",
				   string);
	name = s->strings.at[string];
	if (is_invented(strtab_get(&s->libs->names, name), symbol))
		name = NO_NAME;
	ids_push(&s->symbols, name);
	return true;
}

static int by_address(const void *a, const void *b)
{
	const struct symbol_range *x = a, *y = b;

	if (x->first != y->first)
		return x->first < y->first ? -1 : 1;
	return (x->name > y->name) - (x->name < y->name);
}

/* samply lists addresses in order, so most extend the range before them. */
static void add_address(struct lib *lib, uint64_t address, uint32_t name,
			bool same_symbol)
{
	if (same_symbol && address >= lib->ranges[lib->range_count - 1].last) {
		lib->ranges[lib->range_count - 1].last = address;
		return;
	}
	lib->ranges = mem_grow(lib->ranges, &lib->range_cap,
			       lib->range_count + 1, sizeof *lib->ranges);
	lib->ranges[lib->range_count++] =
		(struct symbol_range){ address, address, name };
}

/* [[4521,0],[4564,0]] */
static bool read_addresses(struct syms *s, const json_t *row, struct lib *lib)
{
	struct json_numbers pairs;
	int64_t previous = -1;

	json_numbers_init(&pairs, &s->doc, json_member(row, "known_addresses"),
			  "\"known_addresses\"");
	while (json_numbers_enter(&pairs) &&
	       json_numbers_ints(&pairs, &s->pair)) {
		const int64_t *pair = s->pair.at;

		if (s->pair.len != 2 || (uint64_t)pair[1] >= s->symbols.len)
			return reader_fail(s->doc.in,
					   "a symbol in \"known_addresses\" is "
					   "out of range");
		add_address(lib, (uint64_t)pair[0], s->symbols.at[pair[1]],
			    pair[1] == previous);
		previous = pair[1];
	}
	return !s->doc.in->failed;
}

static bool read_lib(struct syms *s, const json_t *row)
{
	struct span key =
		identity(&s->scratch, json_text(json_member(row, "debug_id")),
			 json_text(json_member(row, "debug_name")));
	struct json_items symbols;
	uint32_t id;

	if (!strtab_find(&s->identities, key, &id))
		return true;
	s->symbols.len = 0;
	json_items_init(&symbols, &s->doc, json_member(row, "symbol_table"),
			"\"symbol_table\"");
	while (json_items_next(&symbols) && add_symbol(s, symbols.item))
		continue;
	json_items_deinit(&symbols);
	return read_addresses(s, row, &s->libs->at[s->identity_libs.at[id]]);
}

/* Closes the reader. */
static bool read_symbols(struct libs *libs, struct reader *in)
{
	static const char *const lazy[] = { "data", NULL };
	struct syms s = { .libs = libs };
	struct json_items rows;

	if (json_doc_init(&s.doc, in, lazy) && read_strings(&s)) {
		index_libs(&s);
		json_items_init(&rows, &s.doc, json_member(s.doc.root, "data"),
				"\"data\"");
		while (json_items_next(&rows) && read_lib(&s, rows.item))
			continue;
		json_items_deinit(&rows);
	}
	for (size_t i = 0; i < libs->len; i++)
		if (libs->at[i].range_count)
			qsort(libs->at[i].ranges, libs->at[i].range_count,
			      sizeof *libs->at[i].ranges, by_address);
	json_doc_deinit(&s.doc);
	ids_deinit(&s.strings);
	ids_deinit(&s.symbols);
	ids_deinit(&s.identity_libs);
	strtab_deinit(&s.identities);
	buf_deinit(&s.scratch);
	free(s.pair.at);
	return reader_close(in);
}

bool libs_read_symbols(struct libs *libs, const char *path)
{
	struct reader in;

	return reader_open(&in, path) && read_symbols(libs, &in);
}

static struct span without_extension(struct span path)
{
	struct span base = span_base_name(path);
	size_t dot = span_find_last(base, '.');

	if (dot == SPAN_NONE || dot == 0)
		return path;
	return span_head(path, path.len - base.len + dot);
}

bool libs_find_symbols(struct libs *libs, const char *path)
{
	struct span stem = without_extension(span_of(path));
	/* samply's name for it; then with a .gz removed or added. */
	const struct span stems[] = {
		stem,
		span_of(path),
		span_ends(stem, ".json") ? without_extension(stem) : stem,
	};
	struct buf name = { 0 };
	struct reader in;
	bool ok = true;
	int fd = -1;

	for (size_t i = 0; i < COUNT_OF(stems) && fd < 0; i++) {
		name.len = 0;
		buf_add(&name, stems[i]);
		buf_str(&name, ".syms.json");
		fd = os_open_regular(buf_string(&name));
	}
	if (fd >= 0) {
		reader_init_fd(&in, buf_string(&name), fd);
		ok = read_symbols(libs, &in);
		os_close(fd);
	}
	buf_deinit(&name);
	return ok;
}

bool libs_symbol(const struct libs *libs, const struct lib *lib,
		 uint64_t address, uint32_t *name)
{
	const struct lib *named = &libs->at[lib->named_by];
	size_t above = SEARCH_UPPER_BOUND(named->ranges, named->range_count,
					  struct symbol_range, first, address);
	const struct symbol_range *range;

	if (!above)
		return false;
	range = &named->ranges[above - 1];
	*name = range->name;
	return address <= range->last && range->name != NO_NAME;
}
