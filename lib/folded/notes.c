#include "lib/folded/notes.h"

void folded_warn(struct profile *profile, const char *kind, const char *format,
		 ...)
{
	struct buf text = { 0 }, fields = { 0 };
	va_list args;

	va_start(args, format);
	buf_vprintf(&text, format, args);
	va_end(args);
	fields_add(&fields, "kind", span_of(kind));
	fields_add(&fields, "text", buf_span(&text));
	folded_record_keep(
		profile, &(struct folded_record){ SPAN("meta"), SPAN("warning"),
						  buf_span(&fields) });
	buf_deinit(&text);
	buf_deinit(&fields);
}

bool folded_parse_warning(struct span line, struct buf *kind, struct buf *text)
{
	struct folded_record record;

	if (!folded_record_parse(line, &record) ||
	    !span_is(record.type, "meta") || !span_is(record.id, "warning"))
		return false;
	fields_get(record.fields, "kind", kind);
	return fields_get(record.fields, "text", text);
}

void folded_add_source(struct profile *profile, struct span file, uint32_t line,
		       struct span text)
{
	struct buf id = { 0 }, fields = { 0 };

	buf_u64(&id, line);
	fields_add(&fields, "file", file);
	fields_add(&fields, "text", text);
	folded_record_keep(
		profile, &(struct folded_record){ SPAN("source"), buf_span(&id),
						  buf_span(&fields) });
	buf_deinit(&id);
	buf_deinit(&fields);
}

bool folded_parse_source(struct span line, struct buf *file, uint32_t *number,
			 struct buf *text)
{
	struct folded_record record;
	uint64_t id;

	if (!folded_record_parse(line, &record) ||
	    !span_is(record.type, "source") || !span_to_u64(record.id, &id) ||
	    id > UINT32_MAX)
		return false;
	*number = (uint32_t)id;
	return fields_get(record.fields, "file", file) &&
	       fields_get(record.fields, "text", text);
}
