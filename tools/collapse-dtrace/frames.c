#include "frames.h"

#include "lib/names/names.h"

void frames_deinit(struct frames *frames)
{
	strtab_deinit(&frames->lines);
	ids_deinit(&frames->starts);
	ids_deinit(&frames->runs);
	buf_deinit(&frames->name);
}

static void add_run(struct frames *frames, struct collapse *c, struct span line)
{
	struct span symbol = name_without_offset(line), names, name;
	struct span offset = span_from(line, symbol.len);
	size_t tick = span_find_char(symbol, '`');
	/* A frame with no module comes from a runtime's ustack helper. */
	unsigned flags = tick == SPAN_NONE ? NAME_JIT : 0;

	frames->name.len = 0;
	if (tick != SPAN_NONE) {
		if (frames->modules)
			buf_add(&frames->name, span_head(symbol, tick + 1));
		symbol = span_from(symbol, tick + 1);
	}
	for (size_t i = 0; i < frames->name.len; i++)
		if (frames->name.ptr[i] == ';')
			frames->name.ptr[i] = ':';
	name_from_symbol(&frames->name, symbol,
			 c->name_flags | flags | NAME_INLINES);
	if (!name_mark(buf_span(&frames->name)))
		buf_add(&frames->name, offset);
	ids_push(&frames->starts, (uint32_t)frames->runs.len);
	names = buf_span(&frames->name);
	do {
		name = names;
		span_take_until(&names, ';', &name);
		ids_push(&frames->runs, profile_frame(&c->profile, name));
	} while (names.len);
	ids_push(&frames->runs, PROFILE_NONE);
}

static uint32_t intern(struct frames *frames, struct collapse *c,
		       struct span line)
{
	uint32_t id = strtab_intern(&frames->lines, line);

	if (id == frames->starts.len)
		add_run(frames, c, line);
	return id;
}

uint32_t frames_intern(struct frames *frames, struct collapse *c,
		       struct span line)
{
	return intern(frames, c,
		      frames->offsets ? line : name_without_offset(line));
}

uint32_t frames_descend(struct frames *frames, struct collapse *c,
			uint32_t parent, uint32_t line, bool is_leaf)
{
	/* A leaf's offset would split a function by instruction. */
	if (is_leaf && frames->offsets)
		line = intern(
			frames, c,
			name_without_offset(strtab_get(&frames->lines, line)));
	for (const uint32_t *frame = &frames->runs.at[frames->starts.at[line]];
	     *frame != PROFILE_NONE; frame++)
		parent = profile_child(&c->profile, parent, *frame);
	return parent;
}

bool frames_is_kernel(const struct frames *frames, uint32_t line)
{
	static const char *const prefixes[] = {
		"unix`",	"genunix`", "kernel`",	 "kernel.",
		"mach_kernel`", "vmlinux`", "ntoskrnl.", "nt`",
	};
	struct span text = strtab_get(&frames->lines, line);

	for (size_t i = 0; i < COUNT_OF(prefixes); i++)
		if (span_starts(text, prefixes[i]))
			return true;
	return false;
}
