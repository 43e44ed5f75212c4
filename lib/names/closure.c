#include "lib/names/closure.h"

#include "lib/base/mem.h"

/* How far back a holder or a lambda's arguments are sought. */
#define MAX_LOOK_BACK 4096

static bool is_opening(char c)
{
	return c == '<' || c == '(' || c == '{' || c == '[';
}

static bool is_closing(char c)
{
	return c == '>' || c == ')' || c == '}' || c == ']';
}

/* Where the brackets that are open at the end of `head` were opened, plus 1. */
static size_t start_of_part(struct span head, bool stop_at_comma)
{
	size_t at = head.len, depth = 0;

	for (; at && head.len - at < MAX_LOOK_BACK; at--) {
		char c = head.ptr[at - 1];

		if (!depth && (is_opening(c) || (stop_at_comma && c == ',')))
			break;
		depth += is_closing(c);
		depth -= is_opening(c);
	}
	return at;
}

/* The scope that `head` ends in: "f" for "call<int, f::". */
static struct span scope_before(struct span head)
{
	span_take_last(&head, "::");
	return span_trim(span_from(head, start_of_part(head, true)));
}

/* "{lambda(int)#" or "{closure#", before a number and "}". */
static bool take_braced(struct span *head)
{
	size_t at = start_of_part(*head, false);
	struct span kind = span_from(*head, at);

	if (!at || head->ptr[at - 1] != '{' ||
	    !(span_starts(kind, "lambda") || span_starts(kind, "closure") ||
	      span_starts(kind, "async_") || span_starts(kind, "coroutine")))
		return false;
	head->len = at - 1;
	return true;
}

/* Judges the digits between `head` and `tail`, and finds their holder. */
static bool holder_of(struct span head, struct span tail, struct span *holder)
{
	size_t lambda;

	if (span_is(head, "closure #") && span_take(&tail, " in ")) {
		*holder = tail;
	} else if (!tail.len && span_starts(head, "closure at ") &&
		   span_take_last(&head, ":")) {
		*holder = span_from(head, strlen("closure at "));
	} else if ((span_ends(head, "#") && span_starts(tail, "}") &&
		    take_braced(&head)) ||
		   (span_starts(tail, "'") &&
		    span_take_last(&head, "'lambda")) ||
		   (span_starts(tail, ">") &&
		    span_take_last(&head, "<lambda_")) ||
		   span_take_last(&head, "$_")) {
		*holder = scope_before(head);
	} else if ((!tail.len || span_starts(tail, ".")) &&
		   (span_take_last(&head, ".func") ||
		    span_take_last(&head, ".gowrap") ||
		    span_take_last(&head, ".deferwrap"))) {
		*holder = head;
		return span_has(head, ".");
	} else if (span_take_last(&head, "$") &&
		   (lambda = span_find(head, "lambda$")) != SPAN_NONE) {
		*holder = span_from(head, lambda + strlen("lambda$"));
	} else {
		return false;
	}
	return true;
}

bool name_find_closure(struct span name, size_t from, struct closure *found)
{
	for (size_t at = from; at < name.len; at++) {
		struct span head = span_head(name, at);
		struct span tail = span_from(name, at);

		/* LLVM gives the first lambda no digits. */
		found->number = 0;
		if (char_is_digit(tail.ptr[0])
			    ? (at && char_is_digit(name.ptr[at - 1])) ||
				      !span_take_u64(&tail, &found->number)
			    : tail.ptr[0] != '\'' ||
				      !span_ends(head, "'lambda"))
			continue;
		found->digits = (struct span){ name.ptr + at,
					       name.len - at - tail.len };
		if (holder_of(head, tail, &found->holder))
			return true;
	}
	return false;
}

void name_unnumbered(struct buf *out, struct span name)
{
	struct closure closure;
	size_t done = 0;

	for (size_t from = 0; name_find_closure(name, from, &closure);
	     from = done + 1) {
		size_t at = (size_t)(closure.digits.ptr - name.ptr);

		buf_add(out, span_from(span_head(name, at), done));
		done = at + closure.digits.len;
	}
	buf_add(out, span_from(name, done));
}

/* Takes the last part of a path, without its generic arguments. */
static struct span take_last_part(struct span *path)
{
	size_t at = path->len, depth = 0, end = path->len;

	for (; at && (depth || path->ptr[at - 1] != ':'); at--) {
		char c = path->ptr[at - 1];

		depth += c == '>' && !span_ends(span_head(*path, at), "->");
		if (c == '<' && depth && !--depth)
			end = at - 1;
	}
	path->len = at;
	span_take_last(path, "::");
	return (struct span){ path->ptr + at, end - at };
}

bool name_number_closures(struct buf *out, struct span name, struct span source)
{
	struct span parts[16], rest = name;
	size_t count = 0;

	while (count < COUNT_OF(parts) &&
	       span_take_last(&rest, "::{{closure}}")) {
		parts[count] = take_last_part(&source);
		if (!span_starts(parts[count], "{") ||
		    !span_has(parts[count], "#"))
			break;
		name = rest;
		count++;
	}
	buf_add(out, name);
	for (size_t i = count; i--;) {
		buf_str(out, "::");
		buf_add(out, parts[i]);
	}
	return count;
}
