#include "nameattr.h"

#include "lib/base/mem.h"
#include "lib/codec/xml.h"
#include "lib/io/reader.h"

struct parser {
	struct reader in;
	struct frame_attributes *frame;
	struct buf name, folded;
};

void nameattr_deinit(struct nameattr *table)
{
	for (uint32_t i = 0; i < table->names.count; i++) {
		buf_deinit(&table->frames[i].title);
		buf_deinit(&table->frames[i].group);
		buf_deinit(&table->frames[i].link);
	}
	free(table->frames);
	strtab_deinit(&table->names);
}

const struct frame_attributes *nameattr_find(const struct nameattr *table,
					     struct span name)
{
	uint32_t id;

	return table->names.count && strtab_find(&table->names, name, &id)
		       ? &table->frames[id]
		       : NULL;
}

/* As a browser reads a scheme: in any case, through spaces and controls. */
static struct span fold(struct buf *folded, struct span text)
{
	folded->len = 0;
	for (size_t i = 0; i < text.len; i++) {
		char c = text.ptr[i];

		if ((unsigned char)c > ' ')
			buf_char(folded, char_is_alpha(c) ? c | 0x20 : c);
	}
	return buf_span(folded);
}

static bool is_attribute_name(struct span name)
{
	span_take(&name, "xlink:");
	if (!name.len || !char_is_alpha(name.ptr[0]))
		return false;
	for (size_t i = 0; i < name.len; i++) {
		char c = name.ptr[i];

		if (!char_is_alpha(c) && !char_is_digit(c) && c != '-' &&
		    c != '_')
			return false;
	}
	return true;
}

/* No browser reads the values of these as CSS. */
static bool is_only_text(struct span name)
{
	return span_starts(name, "data-") || span_starts(name, "aria-") ||
	       span_is(name, "id") || span_is(name, "class") ||
	       span_is(name, "target") || span_is(name, "download") ||
	       span_ends(name, "title");
}

static bool check_value(struct parser *p, struct span name, struct span value)
{
	struct span text = fold(&p->folded, value);

	if (span_is(name, "xlink:href")) {
		if (span_starts(text, "javascript:") ||
		    span_starts(text, "vbscript:") ||
		    span_starts(text, "data:"))
			return reader_fail(
				&p->in,
				"refused the link \"%.*s\": a javascript:, "
				"vbscript: or data: target can run code",
				SPAN_ARG(value));
		return true;
	}
	/* CSS can spell "url(" with backslashes. */
	if (!is_only_text(name) &&
	    (span_has(text, "url(") || span_has(text, "image") ||
	     span_has(text, "src(") || span_has(text, "\\")))
		return reader_fail(&p->in,
				   "refused the value of %.*s: the graph may "
				   "not load anything",
				   SPAN_ARG(name));
	return true;
}

/* XML allows an attribute once, so a later value replaces an earlier one. */
static void remove_attribute(struct parser *p, struct buf *list,
			     struct span name)
{
	size_t start, len;

	p->folded.len = 0;
	buf_char(&p->folded, ' ');
	buf_add(&p->folded, name);
	buf_str(&p->folded, "=\"");
	/* Values hold no quote: what a quote ends is a name or a value. */
	for (start = 0; start < list->len; start += len) {
		struct span rest = span_from(buf_span(list), start);

		len = span_find_char(rest, '"') + 1;
		len += span_find_char(span_from(rest, len), '"') + 1;
		if (span_starts(rest, buf_string(&p->folded))) {
			memmove(list->ptr + start, rest.ptr + len,
				rest.len - len);
			list->len -= len;
			return;
		}
	}
}

static bool set_attribute(struct parser *p, struct buf *list, struct span name,
			  struct span value)
{
	struct span lower = fold(&p->name, name);

	if (span_is(lower, "href") || span_is(lower, "xlink:href")) {
		name = lower = SPAN("xlink:href");
		list = &p->frame->link;
		p->frame->linked = true;
	}
	if (!is_attribute_name(name) || span_starts(lower, "xml"))
		return reader_fail(&p->in, "\"%.*s\" is not an attribute name",
				   SPAN_ARG(name));
	if (span_starts(lower, "on") || span_is(lower, "ping"))
		return reader_fail(&p->in,
				   "refused the attribute %.*s: the graph may "
				   "not run or send anything",
				   SPAN_ARG(name));
	if (!check_value(p, lower, value))
		return false;
	remove_attribute(p, list, name);
	p->name.len = 0;
	buf_add(&p->name, name);
	xml_attribute(list, buf_string(&p->name), value);
	return true;
}

/* style="opacity: .5" data-x='1' rel=help */
static bool set_extras(struct parser *p, struct buf *list, struct span text)
{
	struct span name, value;

	while ((text = span_trim(text)).len) {
		char quote = ' ';

		if (!span_has(text, "="))
			return reader_fail(&p->in,
					   "expected NAME=\"VALUE\", not %.*s",
					   SPAN_ARG(text));
		span_take_until(&text, '=', &name);
		if (span_take(&text, "\""))
			quote = '"';
		else if (span_take(&text, "'"))
			quote = '\'';
		if (quote != ' ' && span_find_char(text, quote) == SPAN_NONE)
			return reader_fail(&p->in,
					   "the value of %.*s lacks its "
					   "closing quote",
					   SPAN_ARG(name));
		if (!span_take_until(&text, quote, &value))
			value = text;
		if (!set_attribute(p, list, span_trim(name), value))
			return false;
	}
	return true;
}

static struct span unquoted(struct span value)
{
	if (value.len >= 2 && span_starts(value, "\"") &&
	    span_ends(value, "\""))
		return (struct span){ value.ptr + 1, value.len - 2 };
	return value;
}

/* "href=https://example.org/" */
static bool apply_field(struct parser *p, struct span value)
{
	struct frame_attributes *frame = p->frame;
	struct span key;

	if (!span_has(value, "="))
		return reader_fail(&p->in, "expected KEY=VALUE, not \"%.*s\"",
				   SPAN_ARG(value));
	span_take_until(&value, '=', &key);
	if (span_is(key, "g_extra"))
		return set_extras(p, &frame->group, value);
	if (span_is(key, "a_extra"))
		return set_extras(p, &frame->link, value);
	value = unquoted(value);
	if (span_is(key, "id") || span_is(key, "class"))
		return set_attribute(p, &frame->group, key, value);
	if (span_is(key, "href") || span_is(key, "target"))
		return set_attribute(p, &frame->link, key, value);
	if (span_is(key, "title")) {
		frame->title.len = 0;
		buf_add(&frame->title, value);
	} else {
		reader_warn(&p->in,
			    "ignored the key \"%.*s\"; the keys are title, "
			    "href, target, id, class, g_extra and a_extra",
			    SPAN_ARG(key));
	}
	return true;
}

static struct frame_attributes *frame_of(struct nameattr *table,
					 struct span name)
{
	uint32_t known = table->names.count;
	uint32_t id = strtab_intern(&table->names, name);

	if (id == known) {
		table->frames = mem_grow(table->frames, &table->cap, id + 1,
					 sizeof *table->frames);
		table->frames[id] = (struct frame_attributes){ 0 };
		xml_attribute(&table->frames[id].link, "target", SPAN("_top"));
	}
	return &table->frames[id];
}

/* "main<TAB>title=The start<TAB>href=main.html" */
static void parse_line(struct parser *p, struct nameattr *table,
		       struct span line)
{
	struct span field;

	if (!span_has(line, "\t")) {
		reader_skip(&p->in, "expected NAME, a tab and KEY=VALUE");
		return;
	}
	span_take_until(&line, '\t', &field);
	p->frame = frame_of(table, field);
	while (span_take_until(&line, '\t', &field))
		if (span_trim(field).len && !apply_field(p, span_trim(field)))
			return;
}

bool nameattr_read(struct nameattr *table, const char *path)
{
	struct parser p = { 0 };
	struct span line;

	if (!reader_open(&p.in, path))
		return false;
	while (!p.in.failed && reader_next(&p.in, &line))
		if (span_trim(line).len)
			parse_line(&p, table, line);
	buf_deinit(&p.name);
	buf_deinit(&p.folded);
	return reader_close(&p.in);
}
