/* The viewer's shorten.js takes the same steps; a test compares them. */
#include "lib/view/shorten.h"

#include "lib/base/mem.h"
#include "lib/base/text.h"
#include "lib/base/word.h"

#include <utf8proc.h>

/* Appends a shorter form of `text`, of no less than `columns` if it can. */
typedef void step_fn(struct buf *out, struct span text, size_t columns);

/* The byte at an offset, or 0 past the end. */
static char char_at(struct span text, size_t at)
{
	return at < text.len ? text.ptr[at] : 0;
}

static bool is_one_of(char c, const char *set)
{
	while (*set && *set != c)
		set++;
	return *set;
}

static bool is_word(char c)
{
	return char_is_alpha(c) || char_is_digit(c) || c == '_';
}

static bool starts_at(struct span text, size_t at, const char *prefix)
{
	return char_at(text, at) == prefix[0] &&
	       span_starts(span_from(text, at), prefix);
}

static struct span slice(struct span text, size_t start, size_t end)
{
	return span_from(span_head(text, end), start);
}

/* The size of the character at `at`; adds its width to *columns. */
static size_t measure(struct span text, size_t at, size_t *columns)
{
	uint32_t code;
	size_t len;

	if (!(text.ptr[at] & 0x80) ||
	    !(len = text_decode(span_from(text, at), &code))) {
		++*columns;
		return 1;
	}
	*columns += (size_t)utf8proc_charwidth((int32_t)code);
	return len;
}

size_t name_columns(struct span name)
{
	size_t columns = word_find(name, 0, word_unprintable);

	for (size_t at = columns; at < name.len;)
		at += measure(name, at, &columns);
	return columns;
}

/* "operator<<" and "operator()" hold no brackets. Returns the end, or `at`. */
static size_t operator_end(struct span text, size_t at)
{
	size_t start = at + strlen("operator"), end = start;

	if (!starts_at(text, at, "operator"))
		return at;
	if (starts_at(text, start, "()") || starts_at(text, start, "[]"))
		return start + 2;
	while (is_one_of(char_at(text, end), "-<>=/*!"))
		end++;
	return end > start ? end : at;
}

/* The end of the operator, arrow, bracketed group, word or byte at `at`. */
static size_t token_end(struct span text, size_t at)
{
	ptrdiff_t depth = 0;

	do {
		size_t end = operator_end(text, at);

		if (end > at) {
			at = end;
		} else if (is_word(text.ptr[at])) {
			while (is_word(char_at(text, ++at)))
				;
		} else if (starts_at(text, at, "->")) {
			at += 2;
		} else {
			depth += is_one_of(text.ptr[at], "<([{");
			depth -= is_one_of(text.ptr[at], ">)]}");
			at++;
		}
	} while (depth > 0 && at < text.len);
	return at;
}

/* Rust's "<Type as Trait>::f" becomes "Type::f". */
static void unwrap_self_type(struct buf *out, struct span text, size_t columns)
{
	size_t end = span_starts(text, "<") ? token_end(text, 0) : 0, at = 1;

	(void)columns;
	if (!end || !starts_at(text, end, "::")) {
		buf_add(out, text);
		return;
	}
	while (at < end - 1 && !starts_at(text, at, " as "))
		at = token_end(text, at);
	buf_add(out, slice(text, 1, at < end - 1 ? at : end - 1));
	buf_add(out, span_from(text, end));
}

/* Skips the "::" of Rust's "f::<T>" and the space of "operator< <T>". */
static size_t arguments_start(struct span text, size_t at)
{
	if (starts_at(text, at, "::<") && !starts_at(text, at, "::<lambda"))
		return at + 2;
	return at + (at && starts_at(text, at - 1, "< <"));
}

static void fold_arguments(struct buf *out, struct span text, bool remove)
{
	for (size_t at = 0, end; at < text.len; at = end) {
		size_t open = arguments_start(text, at);
		char last = at ? text.ptr[at - 1] : 0;
		bool spaced = text.ptr[at] == ' ';
		bool attached = is_word(last) || last & 0x80 ||
				is_one_of(last, "$<>)]=");

		end = token_end(text, open);
		if (!attached || !is_one_of(text.ptr[open], "<("))
			buf_add(out, slice(text, at, end));
		else if (remove)
			continue;
		else if (name_columns(slice(text, open, end)) <= 3)
			buf_add(out, slice(text, spaced ? at : open, end));
		else if (text.ptr[open] == '(')
			buf_str(out, "(" NAME_ELLIPSIS ")");
		else
			buf_str(out, spaced ? " <" NAME_ELLIPSIS ">"
					    : "<" NAME_ELLIPSIS ">");
	}
}

static void empty_arguments(struct buf *out, struct span text, size_t columns)
{
	(void)columns;
	fold_arguments(out, text, false);
}

static void drop_arguments(struct buf *out, struct span text, size_t columns)
{
	(void)columns;
	fold_arguments(out, text, true);
}

static void drop_directories(struct buf *out, struct span text, size_t columns)
{
	size_t word = out->len;

	(void)columns;
	for (size_t at = 0; at < text.len; at++) {
		char c = text.ptr[at];

		/* Erlang's "foldl/3" and Linux's "ksoftirqd/0" are no paths. */
		if (c == '/' && at + 1 < text.len &&
		    !char_is_digit(text.ptr[at + 1]) &&
		    !span_ends(buf_span(out), "operator")) {
			out->len = word;
			continue;
		}
		buf_char(out, c);
		if (is_one_of(c, " ([`") ||
		    (is_one_of(c, ":@") && char_at(text, at + 1) == '/'))
			word = out->len;
	}
}

/* True if a dot starts a clone's suffix, a closure or a file's extension. */
static bool is_not_a_scope(struct span rest)
{
	static const char *const suffixes[] = {
		"part", "cold", "isra",	 "constprop", "llvm", "lto_priv",
		"so",	"dll",	"dylib", "exe",	      "py",   "js",
	};
	struct span word = { rest.ptr, 0 };

	while (is_word(char_at(rest, word.len)))
		word.len++;
	if (word.len && char_at(rest, word.len) == ':' &&
	    char_is_digit(char_at(rest, word.len + 1)))
		return true;
	for (size_t i = 0; i < COUNT_OF(suffixes); i++)
		if (span_is(word, suffixes[i]))
			return true;
	return span_take(&word, "func") && span_is_digits(word);
}

/* The "$" of Java's "Outer$Inner". */
static bool starts_inner_class(struct span text, size_t at)
{
	char next = char_at(text, at + 1);

	return text.ptr[at] == '$' && at && is_word(text.ptr[at - 1]) &&
	       next >= 'A' && next <= 'Z';
}

struct scopes {
	struct span text;
	size_t at;
	bool past_first_word, in_closure, ended;
};

/* Eats one token. True if it was a separator that a name follows. */
static bool take_separator(struct scopes *s)
{
	char c = s->text.ptr[s->at], next;
	bool colons = starts_at(s->text, s->at, "::");
	bool inner = starts_inner_class(s->text, s->at);

	s->at = colons ? s->at + 2 : token_end(s->text, s->at);
	s->past_first_word |= c == ' ';
	if (!colons && (s->past_first_word || !(inner || is_one_of(c, ".:`!"))))
		return false;
	/*
	 * Java's "Class:.method" has one separator. V8 marks its tiers,
	 * "JS:~f", but "::~T" is a destructor.
	 */
	while (is_one_of(char_at(s->text, s->at), colons ? ".:*^+" : ".:*^+~"))
		s->at++;
	next = char_at(s->text, s->at);
	if (!next || next == ' ' || char_is_digit(next))
		return false;
	/* Julia's "push!_1234" is no module and function. */
	if (c == '!' && next == '_' &&
	    char_is_digit(char_at(s->text, s->at + 1)))
		return false;
	return c != '.' || !is_not_a_scope(span_from(s->text, s->at));
}

/*
 * Moves to the next place where the name may start. A closure has no name of
 * its own, so it stays with the function that holds it.
 */
static bool next_scope(struct scopes *s)
{
	while (!s->ended && s->at < s->text.len) {
		bool called;

		if (!take_separator(s))
			continue;
		called = s->in_closure && starts_at(s->text, s->at, "operator");
		s->in_closure = is_one_of(s->text.ptr[s->at], "{$'") ||
				starts_at(s->text, s->at, "<lambda");
		s->ended = starts_at(s->text, s->at, "operator ");
		if (!s->in_closure && !called)
			return true;
	}
	return false;
}

/* Drops as few leading scopes as will do, but keeps the last `keep`. */
static void drop_scopes(struct buf *out, struct span text, size_t columns,
			size_t keep)
{
	struct scopes counter = { .text = text }, scopes = counter;
	size_t left = 1, start = 0, width = name_columns(text);

	while (next_scope(&counter))
		left++;
	for (; left > keep && width > columns; left--) {
		next_scope(&scopes);
		width -= name_columns(slice(text, start, scopes.at));
		start = scopes.at;
	}
	buf_add(out, span_from(text, start));
}

static void drop_namespaces(struct buf *out, struct span text, size_t columns)
{
	drop_scopes(out, text, columns, 2);
}

static void drop_class(struct buf *out, struct span text, size_t columns)
{
	drop_scopes(out, text, columns, 1);
}

void name_cut(struct buf *out, struct span name, size_t columns)
{
	size_t at = 0, used = 0;

	if (name_columns(name) <= columns) {
		buf_add(out, name);
		return;
	}
	if (!columns)
		return;
	for (;;) {
		size_t len = measure(name, at, &used);

		if (used >= columns)
			break;
		at += len;
	}
	buf_add(out, span_head(name, at));
	buf_str(out, NAME_ELLIPSIS);
}

void name_shorten(struct buf *out, struct span name, size_t columns)
{
	static step_fn *const steps[] = {
		unwrap_self_type, unwrap_self_type, empty_arguments,
		drop_directories, drop_namespaces,  drop_arguments,
		drop_class,
	};
	struct buf forms[2] = { { 0 }, { 0 } };

	for (size_t i = 0; i < COUNT_OF(steps) && name_columns(name) > columns;
	     i++) {
		forms[i % 2].len = 0;
		steps[i](&forms[i % 2], name, columns);
		name = buf_span(&forms[i % 2]);
		while (name.len > 1 && is_one_of(name.ptr[0], ".:`!"))
			name = span_from(name, 1);
	}
	name_cut(out, name, columns);
	buf_deinit(&forms[0]);
	buf_deinit(&forms[1]);
}
