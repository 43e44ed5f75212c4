#include "lib/profile/module.h"

#include "lib/base/mem.h"
#include "lib/profile/fields.h"

static const char *const kinds[] = { "",	"offset", "relative", "vaddr",
				     "runtime", "kernel", "jit",      "line" };

#define AT(member) offsetof(struct module, member)

/* In the order in which they are written, on which the keys depend. */
static const struct field {
	const char *name;
	enum {
		STRING,
		HEX,
		DECIMAL,
		FLAG
	} type;
	size_t offset;
	const char *when_set; /* the value that sets a flag */
} fields[] = {
	{ "code-hash", HEX, AT(code_hash), NULL },
	{ "anchor", STRING, AT(anchor), NULL },
	{ "anchor-address", HEX, AT(anchor_address), NULL },
	{ "start", HEX, AT(start), NULL },
	{ "release", STRING, AT(release), NULL },
	{ "bias", HEX, AT(bias), NULL },
	{ "inode", DECIMAL, AT(inode), NULL },
	{ "changed", FLAG, AT(changed), "1" },
	{ "recorder", STRING, AT(recorder), NULL },
	{ "arch", STRING, AT(arch), NULL },
	{ "code-id", STRING, AT(code_id), NULL },
	{ "debug-path", STRING, AT(debug_path), NULL },
	{ "demangle", FLAG, AT(no_demangle), "no" },
	{ "inlined", FLAG, AT(inlined_by_perf), "1" },
	{ "source", STRING, AT(source), NULL },
	{ "code", STRING, AT(code), NULL },
	{ "pid", DECIMAL, AT(pid), NULL },
};

static const char *keep(struct strtab *strings, const char *text)
{
	uint32_t id = strtab_intern(strings, span_of(text ? text : ""));

	return strtab_get(strings, id).ptr;
}

static void write_field(const struct field *field, const void *member,
			struct buf *out)
{
	const struct optional *number = member;
	const char *const *string = member;

	if (field->type == STRING) {
		if (*string && **string)
			fields_add(out, field->name, span_of(*string));
	} else if (field->type == FLAG) {
		if (*(const bool *)member)
			fields_add(out, field->name, span_of(field->when_set));
	} else if (number->known && field->type == DECIMAL) {
		fields_add_u64(out, field->name, number->value);
	} else if (number->known) {
		fields_add(out, field->name, SPAN("0x"));
		buf_hex(out, number->value);
	}
}

static void parse_field(const struct field *field, void *member,
			struct buf *value, struct strtab *strings)
{
	struct optional *number = member;
	struct span text = buf_span(value);

	if (field->type == STRING)
		*(const char **)member = keep(strings, buf_string(value));
	else if (field->type == FLAG)
		*(bool *)member = span_is(text, field->when_set);
	else if (field->type == DECIMAL)
		number->known = span_to_u64(text, &number->value);
	else
		number->known = span_take(&text, "0x") &&
				span_take_hex(&text, &number->value) &&
				!text.len;
}

void module_complete(struct module *module, struct strtab *strings)
{
	const char *kind =
		module->kind_text ? module->kind_text : kinds[module->kind];
	struct buf text = { 0 };

	for (size_t i = 0; !module->fields_text && i < COUNT_OF(fields); i++)
		write_field(&fields[i], (char *)module + fields[i].offset,
			    &text);
	*module = (struct module){
		.key = module->key,
		.build_id = keep(strings, module->build_id),
		.path = keep(strings, module->path),
		.kind_text = keep(strings, kind),
		.fields_text =
			keep(strings, module->fields_text ? module->fields_text
							  : buf_string(&text)),
	};
	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (strcmp(kind, kinds[i]) == 0)
			module->kind = (enum address_kind)i;
	for (size_t i = 0; i < COUNT_OF(fields); i++) {
		fields_get(span_of(module->fields_text), fields[i].name, &text);
		parse_field(&fields[i], (char *)module + fields[i].offset,
			    &text, strings);
	}
	buf_deinit(&text);
}
