/*
 * The names of functions. GCC gives no linker name to a C++ function that is
 * local to its file, such as a lambda, and Rust's older scheme calls every
 * closure "{{closure}}". For those the name is made from the enclosing scopes.
 */
#include "lib/object/libdw/reader.h"

#include "lib/base/mem.h"

#define MAX_SCOPES 32
#define NO_SCOPE UINT32_MAX

/* A namespace, a type or a function. Entries do not point to their parents. */
struct scope {
	uint64_t key; /* the entry's address */
	Dwarf_Die entry;
	uint32_t parent;
	bool is_lambda;
};

/* Those of one unit, in its order. */
struct scope_list {
	struct scope *at;
	size_t len, cap;
};

static bool is_type(int tag)
{
	return tag == DW_TAG_structure_type || tag == DW_TAG_class_type ||
	       tag == DW_TAG_union_type;
}

/* A lambda is an unnamed type whose operator() the compiler made. */
static bool makes_lambda(Dwarf_Die *type, Dwarf_Die *member)
{
	const char *name;

	return is_type(dwarf_tag(type)) && !dwarf_hasattr(type, DW_AT_name) &&
	       (name = entry_string(*member, DW_AT_name)) &&
	       (strstr(name, "<lambda>") ||
		(span_starts(span_of(name), "operator()") &&
		 dwarf_hasattr(member, DW_AT_artificial)));
}

/* Notes the symbol of a function's own code, if the entry describes that. */
static void note_symbol(struct namer *n, Dwarf_Die *entry)
{
	const struct symbol *symbol;
	Dwarf_Addr base, start, end;

	if (!dwarf_hasattr(entry, DW_AT_abstract_origin) ||
	    dwarf_ranges(entry, 0, &base, &start, &end) <= 0)
		return;
	symbol = symbols_find(n->symbols, start);
	if (symbol && symbol->start == start)
		map64_set(&n->symbol_of,
			  (uintptr_t)entry_declaration(*entry).addr,
			  (uint32_t)(symbol - n->symbols->at));
}

static void list_scopes(struct namer *n, struct scope_list *list,
			Dwarf_Die *unit)
{
	uint32_t within[MAX_NESTING] = { NO_SCOPE };
	struct walk walk;
	bool enter = true;

	if (!walk_start(&walk, unit))
		return;
	while (walk_next(&walk, enter)) {
		uint32_t parent = within[walk.depth] = within[walk.depth - 1];
		int tag = dwarf_tag(&walk.entry);

		enter = tag == DW_TAG_lexical_block;
		if (tag != DW_TAG_namespace && tag != DW_TAG_subprogram &&
		    !is_type(tag))
			continue;
		enter = true;
		if (tag == DW_TAG_subprogram)
			note_symbol(n, &walk.entry);
		if (tag == DW_TAG_subprogram && parent != NO_SCOPE &&
		    makes_lambda(&list->at[parent].entry, &walk.entry))
			list->at[parent].is_lambda = true;
		within[walk.depth] = (uint32_t)list->len;
		list->at = mem_grow(list->at, &list->cap, list->len + 1,
				    sizeof *list->at);
		list->at[list->len++] =
			(struct scope){ (uintptr_t)walk.entry.addr, walk.entry,
					parent, false };
	}
}

static struct scope_list scopes_around(struct namer *n, Dwarf_Die *entry)
{
	uint32_t index = (uint32_t)n->unit_count;
	Dwarf_Die unit;

	if (map64_get(&n->by_unit, (uintptr_t)entry->cu, &index))
		return n->units[index];
	map64_set(&n->by_unit, (uintptr_t)entry->cu, index);
	n->units = mem_grow(n->units, &n->unit_cap, ++n->unit_count,
			    sizeof *n->units);
	n->units[index] = (struct scope_list){ 0 };
	if (dwarf_diecu(entry, &unit, NULL, NULL))
		list_scopes(n, &n->units[index], &unit);
	return n->units[index];
}

static uint64_t position_of(struct scope *scope)
{
	return entry_number(&scope->entry, DW_AT_decl_line) << 32 |
	       entry_number(&scope->entry, DW_AT_decl_column);
}

/* Counts from 1 within its holder, in the order of the source. */
static unsigned lambda_number(struct scope_list list, size_t index)
{
	uint32_t parent = list.at[index].parent;
	uint64_t position = position_of(&list.at[index]);
	unsigned number = 1;

	for (size_t i = parent + 1; i < list.len; i++) {
		struct scope *other = &list.at[i];

		/* Past the holder's last descendant. */
		if (other->parent + 1 < parent + 1)
			break;
		number += other->is_lambda && other->parent == parent &&
			  (position_of(other) < position ||
			   (position_of(other) == position && i < index));
	}
	return number;
}

/* One part of a name with scopes: `name`, or a lambda's number. */
struct part {
	const char *name;
	unsigned lambda;
};

/* Describes the entry's declaration, and moves to the scope around that. */
static bool take_part(struct namer *n, Dwarf_Die *entry, struct part *part)
{
	Dwarf_Die declared = entry_declaration(*entry);
	struct scope_list list = scopes_around(n, &declared);
	size_t end = SEARCH_UPPER_BOUND(list.at, list.len, struct scope, key,
					(uintptr_t)declared.addr);

	*part = (struct part){ entry_string(*entry, DW_AT_name), 0 };
	if (!part->name)
		part->name = dwarf_tag(entry) == DW_TAG_namespace
				     ? "(anonymous namespace)"
				     : "{unnamed type}";
	if (!end || list.at[end - 1].entry.addr != declared.addr)
		return false;
	if (list.at[end - 1].is_lambda)
		part->lambda = lambda_number(list, end - 1);
	if (list.at[end - 1].parent == NO_SCOPE)
		return false;
	*entry = list.at[list.at[end - 1].parent].entry;
	return true;
}

/* "main::{lambda#2}::operator()" */
static uint32_t scoped_name(struct namer *n, Dwarf_Die entry)
{
	struct part parts[MAX_SCOPES];
	size_t count = 0;

	while (take_part(n, &entry, &parts[count++]) && count < MAX_SCOPES)
		;
	n->name.len = 0;
	while (count--) {
		if (parts[count].lambda)
			buf_printf(&n->name, "{lambda#%u}",
				   parts[count].lambda);
		else
			buf_str(&n->name, parts[count].name);
		if (count)
			buf_str(&n->name, "::");
	}
	return strtab_intern(&n->answers->strings, buf_span(&n->name));
}

/* One that is also called has a symbol, and must not get a second name. */
static uint32_t local_name(struct namer *n, Dwarf_Die entry)
{
	Dwarf_Die declared = entry_declaration(entry);
	uint32_t index;

	scopes_around(n, &declared);
	if (!map64_get(&n->symbol_of, (uintptr_t)declared.addr, &index))
		return scoped_name(n, entry);
	return strtab_intern(&n->answers->strings,
			     span_of(n->symbols->at[index].name));
}

static bool is_cxx(int language)
{
	/* The last two are C++17 and C++20, which older headers lack. */
	return language == DW_LANG_C_plus_plus ||
	       language == DW_LANG_C_plus_plus_03 ||
	       language == DW_LANG_C_plus_plus_11 ||
	       language == DW_LANG_C_plus_plus_14 || language == 0x2a ||
	       language == 0x2b;
}

static struct answer_call find_names(struct namer *n, Dwarf_Die *entry,
				     bool wants_scope)
{
	struct strtab *strings = &n->answers->strings;
	const char *name = entry_string(*entry, DW_AT_name);
	const char *linkage = entry_string(*entry, DW_AT_linkage_name);
	struct answer_call call = { 0 };

	if (!linkage)
		linkage = entry_string(*entry, DW_AT_MIPS_linkage_name);
	if (!linkage && name && wants_scope)
		call.function = local_name(n, *entry);
	else if (linkage || name)
		call.function = strtab_intern(
			strings, span_of(linkage ? linkage : name));
	if (linkage && name && strstr(linkage, RUST_CLOSURE))
		call.source = scoped_name(n, *entry);
	else if (linkage && name && span_starts(span_of(linkage), "_P"))
		call.source = strtab_intern(strings, span_of(name));
	return call;
}

struct answer_call namer_name(struct namer *n, Dwarf_Die *entry, int language)
{
	uint32_t index = (uint32_t)n->known_count;
	Dwarf_Die function = *entry;
	uint64_t key;

	/* One that was not inlined has a symbol, which tells its scope. */
	if (dwarf_tag(entry) != DW_TAG_inlined_subroutine)
		return find_names(n, entry, false);
	if (!entry_follow(&function)) {
		n->damaged |= dwarf_hasattr(entry, DW_AT_abstract_origin);
		return find_names(n, entry, false);
	}
	key = (uint64_t)(uintptr_t)function.addr << 1 | is_cxx(language);
	if (map64_get(&n->by_entry, key, &index))
		return n->known[index];
	map64_set(&n->by_entry, key, index);
	n->known = mem_grow(n->known, &n->known_cap, ++n->known_count,
			    sizeof *n->known);
	n->known[index] = find_names(n, &function, is_cxx(language));
	return n->known[index];
}

void namer_deinit(struct namer *n)
{
	for (size_t i = 0; i < n->unit_count; i++)
		free(n->units[i].at);
	free(n->units);
	free(n->known);
	map64_deinit(&n->by_entry);
	map64_deinit(&n->by_unit);
	map64_deinit(&n->symbol_of);
	buf_deinit(&n->name);
}
