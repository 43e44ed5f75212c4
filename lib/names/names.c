#include "lib/names/names.h"

#include "lib/base/mem.h"
#include "lib/names/jit.h"
#include "lib/names/rust.h"
#include "lib/os/os.h"

static bool is_word_char(char c)
{
	return char_is_alpha(c) || char_is_digit(c) || c == '_';
}

struct span name_without_offset(struct span symbol)
{
	struct span rest = symbol;

	while (rest.len && char_hex(rest.ptr[rest.len - 1]) >= 0)
		rest.len--;
	if (rest.len < symbol.len && span_take_last(&rest, "+0x") && rest.len)
		return rest;
	return symbol;
}

/* Takes a final "@plt", "@GLIBC_2.2.5" or "@@Base", but no "@8" or "@main". */
static struct span take_version(struct span *symbol)
{
	size_t at = symbol->len;
	struct span version;

	while (at && (is_word_char(symbol->ptr[at - 1]) ||
		      symbol->ptr[at - 1] == '.'))
		at--;
	version = span_from(*symbol, at);
	if (at < 2 || symbol->ptr[--at] != '@' || !version.len)
		return SPAN("");
	if (symbol->ptr[at - 1] == '@' && at > 1)
		at--;
	else if (!span_is(version, "plt") &&
		 (version.ptr[0] < 'A' || version.ptr[0] > 'Z'))
		return SPAN("");
	version = span_from(*symbol, at);
	symbol->len = at;
	return version;
}

/* What may follow an argument list: " const &", " [clone .cold]", " (.llvm.7)"
 */
static bool take_qualifier(struct span *name)
{
	static const char *const words[] = {
		" const", " volatile",	" restrict", " noexcept", " &&",
		" &",	  " immutable", " inout",    " shared"
	};
	size_t at = name->len;

	for (size_t i = 0; !span_ends(*name, ")") && i < COUNT_OF(words); i++)
		if (span_take_last(name, words[i]))
			return true;
	if (!span_ends(*name, "]") && !span_ends(*name, ")"))
		return false;
	for (at--; at && (is_word_char(name->ptr[at - 1]) ||
			  name->ptr[at - 1] == '.');)
		at--;
	if (name->ptr[at] != '.')
		return false;
	name->len = at;
	return span_take_last(name, " [clone ") || span_take_last(name, " (");
}

/* True for Swift's "from:" or "_:options:", which are part of a name. */
static bool are_labels(struct span arguments)
{
	for (size_t i = 0; i < arguments.len; i++) {
		char c = arguments.ptr[i];

		if (c == ':' ? !i || arguments.ptr[i - 1] == ':'
			     : !is_word_char(c) && !(c & 0x80))
			return false;
	}
	return span_ends(arguments, ":");
}

static struct span without_arguments(struct span name)
{
	struct span rest = name, qualified = name, arguments;
	char last;

	while (take_qualifier(&qualified))
		rest = qualified;
	if (!span_take_last_parens(&rest, &arguments) || !rest.len ||
	    are_labels(arguments))
		return name;
	/* "f (file.js)", "a::(anonymous)" and "main.(*T)" have no arguments. */
	last = rest.ptr[rest.len - 1];
	if (last == ' ' || last == ':' || last == '.')
		return name;
	/* In "operator int (*)(char)" the parentheses are part of a type. */
	if (span_ends(rest, " (*)"))
		return name;
	qualified = rest;
	if (!arguments.len && span_take_last(&qualified, "operator") &&
	    (!qualified.len || !is_word_char(qualified.ptr[qualified.len - 1])))
		return name;
	return rest;
}

static bool demangle(struct buf *out, struct span symbol)
{
	char *copy;
	bool ok;

	/* Mach-O puts one more underscore before every symbol. */
	if (span_starts(symbol, "__Z") || span_starts(symbol, "__R"))
		symbol = span_from(symbol, 1);
	if (symbol.len < 4 || symbol.ptr[0] != '_' ||
	    !strchr("ZRD", symbol.ptr[1]) ||
	    span_find_char(symbol, '\0') != SPAN_NONE)
		return false;
	/*
	 * D's demangler, unlike the others, fails on a suffix like ".part.0".
	 */
	symbol = span_head(
		symbol,
		span_find(symbol, symbol.ptr[1] == 'D' ? "." : ".llvm."));
	copy = mem_string(symbol.ptr, symbol.len);
	ok = os_demangle(out, copy);
	free(copy);
	return ok;
}

/*
 * Link-time optimization renames a static function to "f.llvm.1760903" or
 * "f.lto_priv.0", with a number that any edit may change.
 */
static void add_without_lto_number(struct buf *out, struct span symbol)
{
	static const char *const suffixes[] = { ".llvm.", ".lto_priv." };

	for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
		size_t at = span_find(symbol, suffixes[i]);
		struct span rest = span_from(symbol, at);
		uint64_t number;

		if (at && span_take(&rest, suffixes[i]) &&
		    span_take_u64(&rest, &number)) {
			buf_add(out, span_head(symbol, at));
			symbol = rest;
		}
	}
	buf_add(out, symbol);
}

static void add_native(struct buf *out, struct span symbol, unsigned flags)
{
	struct span version = take_version(&symbol);
	struct buf name = { 0 };
	bool decode = !(flags & NAME_NO_DEMANGLE);

	/* Pepper goes first: demangled C++ could look like it ("_Parse"). */
	if (!decode || !name_from_pepper(out, symbol)) {
		if (decode && demangle(&name, symbol))
			symbol = buf_span(&name);
		symbol = without_arguments(symbol);
		if (!decode)
			buf_add(out, symbol);
		else if (!name_from_rust(out, symbol))
			add_without_lto_number(out, symbol);
	}
	if (!(flags & NAME_DROP_VERSION) || span_is(version, "@plt"))
		buf_add(out, version);
	buf_deinit(&name);
}

/* V8 starts each name with its kind: "LazyCompile:*f a.js:3", "RegExp:(a)". */
static bool is_script(struct span symbol, unsigned flags)
{
	size_t at = 0;

	while (at < symbol.len && char_is_alpha(symbol.ptr[at]))
		at++;
	if (at && span_starts(span_from(symbol, at), ":") &&
	    !span_starts(span_from(symbol, at), "::"))
		return true;
	return (flags & NAME_JIT) &&
	       (span_has(symbol, ".js:") || span_has(symbol, ": "));
}

/* The JVM's own map has "long shop.Cart.price(int)" and "int[] a.B.c()". */
static bool take_return_type(struct span *symbol)
{
	struct span rest = *symbol, type, method;

	if (!span_take_until(&rest, ' ', &type) || !span_ends(rest, ")") ||
	    span_has(*symbol, "::") || span_has(type, "("))
		return false;
	method = span_head(rest, span_find_char(rest, '('));
	if (!span_has(method, ".") || span_has(method, " "))
		return false;
	*symbol = rest;
	return true;
}

/*
 * The JVM's agents write "java/util/Map.get(I)V", "Ljava/util/Map;::get",
 * "LMain;.run" or "Main:::run". Go's "net/http.(*conn).serve" is not among
 * them.
 */
static bool is_java(struct span symbol, unsigned flags)
{
	size_t at = 0;
	struct span owner, rest;

	while (at < symbol.len &&
	       (is_word_char(symbol.ptr[at]) || symbol.ptr[at] == '$' ||
		symbol.ptr[at] == '/' || (unsigned char)symbol.ptr[at] > 0x7f))
		at++;
	owner = span_head(symbol, at);
	rest = span_from(symbol, at);
	if (!at)
		return false;
	if (span_starts(rest, ":::") ||
	    (owner.ptr[0] == 'L' && span_starts(rest, ";")))
		return true;
	/* An agent cuts a long name short, before its method. */
	if ((flags & NAME_JIT) && !rest.len && owner.ptr[0] == 'L')
		return span_has(owner, "/");
	if (span_has(symbol, ".(") || span_has(symbol, "operator->"))
		return false;
	return (span_has(owner, "/") && span_starts(rest, "::")) ||
	       ((flags & NAME_JIT) && span_starts(rest, "."));
}

static void replace_separators(struct buf *out, size_t from)
{
	size_t at;

	while ((at = span_find_char(span_from(buf_span(out), from), ';')) !=
	       SPAN_NONE)
		out->ptr[from += at] = ':';
}

/* Returns the mark that an agent has given it, or 0. */
static char add_java_method(struct buf *out, struct span method, unsigned flags)
{
	size_t start = out->len;
	char mark = name_mark(method = span_trim(method));

	method = name_unmarked(method);
	method = span_trim(span_head(method, span_find_char(method, '(')));
	/* Drop the "L" of a JVM type signature; no package starts with one. */
	if (span_has(span_head(method, span_find(method, "$$")), "/"))
		span_take(&method, "L");
	if (flags & NAME_NO_DEMANGLE)
		buf_add(out, method);
	else
		name_from_java(out, method);
	replace_separators(out, start);
	return mark;
}

/* "a->b" says that b was inlined into a. */
static void add_java(struct buf *out, struct span symbol, unsigned flags)
{
	for (bool first = true;; first = false) {
		size_t arrow = span_find(symbol, "->");
		char mark =
			add_java_method(out, span_head(symbol, arrow), flags);

		if (!first && (flags & NAME_INLINES))
			mark = 'i';
		if (mark)
			buf_printf(out, "_[%c]", mark);
		if (arrow == SPAN_NONE || arrow + 2 == symbol.len)
			return;
		buf_str(out, flags & NAME_INLINES ? ";" : "->");
		symbol = span_from(symbol, arrow + 2);
	}
}

void name_from_symbol(struct buf *out, struct span symbol, unsigned flags)
{
	bool tidy_jit = (flags & NAME_JIT) && !(flags & NAME_NO_DEMANGLE);
	size_t start = out->len;

	symbol = name_without_offset(span_trim(symbol));
	if (tidy_jit && name_from_script(out, symbol, flags & NAME_FROM_MAP)) {
		/* Nothing more to do. */
	} else if (is_script(symbol, flags)) {
		buf_add(out, symbol);
	} else if (((flags & NAME_JIT) && take_return_type(&symbol)) ||
		   is_java(symbol, flags)) {
		add_java(out, symbol, flags);
		return;
	} else {
		add_native(out, symbol, flags);
	}
	replace_separators(out, start);
}

void name_from_signature(struct buf *out, struct span signature)
{
	struct span name = without_arguments(signature);
	size_t start = 0, depth = 0;

	/* Only a template's name has its return type before it. */
	for (size_t i = 0; span_ends(name, ">") && i < name.len; i++) {
		char c = name.ptr[i];

		if (!depth && span_starts(span_from(name, i), "operator") &&
		    (i == start || name.ptr[i - 1] == ':'))
			break;
		depth += c == '<' || c == '(' || c == '[' || c == '{';
		depth -=
			depth && (c == '>' || c == ')' || c == ']' || c == '}');
		if (c == ' ' && !depth)
			start = i + 1;
	}
	name = span_from(name, start);
	start = out->len;
	buf_add(out, name);
	replace_separators(out, start);
}

void name_from_module(struct buf *out, struct span path)
{
	size_t start = out->len;
	struct span name;

	span_take_last(&path, " (deleted)");
	name = span_base_name(path);
	if (!name.len || span_is(name, "[unknown]"))
		name = SPAN("unknown");
	buf_char(out, '[');
	buf_add(out, name);
	buf_char(out, ']');
	replace_separators(out, start);
}

void name_from_bounds(struct buf *out, struct span path, uint64_t start)
{
	name_from_module(out, path);
	out->len--;
	buf_str(out, "+0x");
	buf_hex(out, start);
	buf_char(out, ']');
}
