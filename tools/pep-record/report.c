#include "report.h"

#include "lib/folded/folded.h"
#include "lib/folded/recording.h"
#include "lib/os/output/output.h"
#include "lib/profile/fields.h"

#include <errno.h>

void report_line(struct report *report, const char *key, const char *format,
		 ...)
{
	size_t at = report->text.len;
	va_list args;

	buf_printf(&report->text, "%s ", key);
	va_start(args, format);
	buf_vprintf(&report->text, format, args);
	va_end(args);
	/* A process chooses its own name, and must not add lines with it. */
	for (; at < report->text.len; at++)
		if (report->text.ptr[at] == '\n')
			report->text.ptr[at] = '?';
	buf_char(&report->text, '\n');
}

static void add_record(struct report *report, const char *id,
		       struct buf *fields)
{
	folded_record_format(&report->text,
			     &(struct folded_record){ SPAN("meta"), span_of(id),
						      buf_span(fields) });
	buf_char(&report->text, '\n');
	buf_deinit(fields);
}

void report_facts(struct report *report, const struct recording *facts)
{
	struct buf fields = { 0 };

	recording_write(facts, &fields);
	add_record(report, "recording", &fields);
}

void report_warning(struct report *report, const char *kind, bool always,
		    const char *format, ...)
{
	struct buf text = { 0 }, fields = { 0 };
	va_list args;

	va_start(args, format);
	buf_vprintf(&text, format, args);
	va_end(args);
	if (always || !diag_quiet())
		diag_error("%s", buf_string(&text));
	fields_add(&fields, "kind", span_of(kind));
	fields_add(&fields, "text", buf_span(&text));
	add_record(report, "warning", &fields);
	buf_deinit(&text);
}

bool report_close(struct report *report, const char *path)
{
	struct output out;
	bool ok =
		!path ||
		(output_open(&out, path, true) &&
		 output_close(&out, os_write(out.fd, buf_span(&report->text))));

	if (!ok)
		diag_error("cannot write %s: %s", path, strerror(errno));
	buf_deinit(&report->text);
	return ok;
}
