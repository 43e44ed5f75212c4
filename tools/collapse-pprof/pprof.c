#include "pprof.h"

static bool fail_type(struct pprof *pprof, const struct sample_type *types,
		      size_t count)
{
	struct buf names = { 0 };

	for (size_t i = 0; i < count && i < 32; i++)
		buf_printf(&names, "%s%.*s", i ? ", " : "",
			   SPAN_ARG(types[i].name));
	reader_fail(pprof->in, "no sample type \"%s\"; --weight takes %s here",
		    pprof->c->weight, buf_string(&names));
	buf_deinit(&names);
	return false;
}

/* The unit "count" does not say of what, but the type's name does. */
static bool has_own_unit(const struct sample_type *type)
{
	return type->unit.len && !span_is(type->unit, "count");
}

static struct span unit_of(const struct sample_type *type)
{
	if (has_own_unit(type))
		return type->unit;
	if (span_ends(type->name, "_objects"))
		return SPAN("objects");
	if (span_is(type->name, "goroutine"))
		return SPAN("goroutines");
	if (span_is(type->name, "threadcreate"))
		return SPAN("threads");
	if (!type->name.len || span_is(type->name, "sample"))
		return SPAN("samples");
	return type->name;
}

/* False where one unit has several meanings: bytes in use or allocated. */
static bool unit_says_it_all(const struct sample_type *type)
{
	return !type->name.len ||
	       (!has_own_unit(type) && !span_ends(type->name, "_objects"));
}

bool pprof_choose(struct pprof *pprof, const struct sample_type *types,
		  size_t count, size_t *chosen)
{
	struct collapse *c = pprof->c;
	const struct sample_type *type;

	if (c->weight) {
		*chosen = 0;
		while (*chosen < count &&
		       !span_is(types[*chosen].name, c->weight))
			++*chosen;
		if (*chosen == count)
			return fail_type(pprof, types, count);
	}
	type = &types[*chosen];
	if (!collapse_unit(c, profile_string(&c->profile, unit_of(type))))
		return false;
	return unit_says_it_all(type) ||
	       profile_set_type(&c->profile, type->name) ||
	       reader_fail(pprof->in,
			   "this counts %.*s and an earlier input %s; choose "
			   "one with --weight",
			   SPAN_ARG(type->name), c->profile.type);
}
