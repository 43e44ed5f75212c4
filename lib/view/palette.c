#include "lib/view/palette.h"

#include "lib/base/hash/hash.h"
#include "lib/base/mem.h"
#include "lib/names/names.h"
#include "lib/view/color.h"

#define SEPARATOR_GREY 0xa0a0a0
#define ROOT_GREY 0xd9d5cd

struct hue {
	uint32_t from, to;
	bool by_channel; /* each channel varies by itself */
};

static const struct hue warm = { 0xf08f6e, 0xf7cd6f, false };
static const struct hue sand = { 0xf3cdb4, 0xf6e5b8, false };
static const struct hue slate = { 0x8fb0de, 0xb9cfea, false };
static const struct hue sage = { 0x8cc79b, 0xc6dc8e, false };
static const struct hue lilac = { 0xbfa8dc, 0xd9c6e8, false };
static const struct hue ember = { 0xf0906a, 0xf7bb66, false };
static const struct hue straw = { 0xe6dcb4, 0xf1e8c9, false };
static const struct hue mist = { 0xcfd8dc, 0xcfd8dc, false };
static const struct hue stone = { 0xd6d1c8, 0xe0dcd4, false };

static const struct hue hot = { 0xcd0000, 0xffe637, true };
static const struct hue mem = { 0x00be00, 0x00f0d2, true };
static const struct hue io = { 0x5050be, 0x8c8cf5, false };
static const struct hue red = { 0xe8605a, 0xfa948a, false };
static const struct hue green = { 0x50c860, 0x8ce88c, false };
static const struct hue blue = { 0x6c8cf0, 0x9cb8fc, false };
static const struct hue aqua = { 0x48bcc0, 0x88e0e0, false };
static const struct hue yellow = { 0xccc040, 0xece470, false };
static const struct hue purple = { 0xc070d8, 0xe0a0f0, false };
static const struct hue orange = { 0xe88a28, 0xfcb450, false };

static bool starts_with_any(struct span name, const char *const *prefixes)
{
	for (; *prefixes; prefixes++)
		if (span_starts(name, *prefixes))
			return true;
	return false;
}

/* Each function returns indexes into its palette's keys below. */

static unsigned classify_kind(struct span name)
{
	static const char marks[] = "ikjw";
	char mark = name_mark(name);
	const char *found = mark ? strchr(marks, mark) : NULL;

	return found ? (unsigned)(found - marks) + 1 : 0;
}

static unsigned classify_origin(struct span name)
{
	char mark = name_mark(name);

	return mark == 'k'	       ? KEY_KERNEL
	       : mark == 'j'	       ? KEY_JIT
	       : mark == 'w'	       ? KEY_WAKER
	       : name_is_waiting(name) ? KEY_WAITING
				       : KEY_NO_CODE;
}

static unsigned classify_chain(struct span name)
{
	return name_mark(name) == 'w';
}

static unsigned classify_java(struct span name)
{
	static const char *const packages[] = {
		"java/", "javax/", "jdk/", "net/", "org/",
		"com/",	 "io/",	   "sun/", NULL,
	};
	char mark = name_mark(name);
	struct span path = name;

	span_take(&path, "L");
	if (mark == 'i')
		return 1;
	if (mark == 'k')
		return 3;
	if (mark == 'j' || span_has(name, ":::") ||
	    starts_with_any(path, packages))
		return 0;
	if (span_has(name, "::"))
		return 2;
	/* jstack and async-profiler write "java.util.HashMap.get". */
	for (size_t i = 1; i + 1 < name.len; i++)
		if ((name.ptr[i] == '.' || name.ptr[i] == '/') &&
		    name.ptr[i + 1] >= 'A' && name.ptr[i + 1] <= 'Z')
			return 0;
	return 4;
}

static unsigned classify_js(struct span name)
{
	bool has_path = span_has(name, "/");

	if (name_mark(name) == 'j')
		return has_path ? 0 : 1;
	if (span_has(name, "::"))
		return 2;
	if (has_path && span_has(name, ".js"))
		return 0;
	if (span_has(name, ":"))
		return 1;
	return name_mark(name) == 'k' ? 3 : 4;
}

static unsigned classify_perl(struct span name)
{
	if (span_has(name, "::"))
		return 1;
	if (span_has(name, "Perl") || span_has(name, ".pl"))
		return 0;
	return name_mark(name) == 'k' ? 2 : 3;
}

static unsigned classify_python(struct span name)
{
	if (span_has(name, "site-packages") || span_has(name, "dist-packages"))
		return 0;
	if (span_has(name, "/python") || span_has(name, "\\Lib\\") ||
	    span_has(name, "\\lib\\") || span_has(name, "<built-in") ||
	    span_has(name, "<method") || span_has(name, "<frozen"))
		return 1;
	return 2;
}

static struct span without_module(struct span name)
{
	size_t tick = span_find_char(name, '`');

	return tick == SPAN_NONE ? name : span_from(name, tick + 1);
}

static unsigned classify_rust(struct span name)
{
	static const char *const crates[] = { "core::", "std::", "alloc::",
					      NULL };

	name = without_module(name);
	span_take(&name, "<");
	if (starts_with_any(name, crates))
		return 0;
	return span_has(name, "::") ? 1 : 2;
}

/* clang-format off */
static const struct palette palettes[] = {
	{ .name = "warm", .classify = classify_kind, .shows_kinds = true,
	  .keys = { { &warm, NULL }, { &sand, "inlined" }, { &slate, "kernel" },
		    { &sage, "JIT" }, { &lilac, "waker" } } },
	{ .name = "java", .background = "yellow", .classify = classify_java,
	  .shows_kinds = true,
	  .keys = { { &green, "Java" }, { &aqua, "inlined" }, { &yellow, "C++" },
		    { &orange, "kernel" }, { &red, "system" } } },
	{ .name = "js", .background = "yellow", .classify = classify_js,
	  .keys = { { &green, "JavaScript" }, { &aqua, "built-in" },
		    { &yellow, "C++" }, { &orange, "kernel" },
		    { &red, "system" } } },
	{ .name = "perl", .background = "yellow", .classify = classify_perl,
	  .keys = { { &green, "Perl" }, { &yellow, "package or C++" },
		    { &orange, "kernel" }, { &red, "system" } } },
	{ .name = "python", .background = "yellow", .classify = classify_python,
	  .keys = { { &aqua, "installed package" },
		    { &yellow, "standard library" }, { &red, "other" } } },
	{ .name = "rust", .background = "yellow", .classify = classify_rust,
	  .keys = { { &orange, "standard library" }, { &aqua, "other Rust" },
		    { &yellow, "not Rust" } } },
	{ .name = "chain", .background = "blue", .classify = classify_chain,
	  .shows_wakers = true,
	  .keys = { { &blue, "blocked" }, { &aqua, "waker" } } },
	{ .name = "hot", .background = "yellow", .keys = { { &hot, NULL } } },
	{ .name = "mem", .background = "green", .keys = { { &mem, NULL } } },
	{ .name = "io", .background = "blue", .keys = { { &io, NULL } } },
	{ .name = "wakeup", .background = "blue", .keys = { { &aqua, NULL } } },
	{ .name = "red", .background = "grey", .keys = { { &red, NULL } } },
	{ .name = "green", .background = "grey", .keys = { { &green, NULL } } },
	{ .name = "blue", .background = "grey", .keys = { { &blue, NULL } } },
	{ .name = "aqua", .background = "grey", .keys = { { &aqua, NULL } } },
	{ .name = "yellow", .background = "grey", .keys = { { &yellow, NULL } } },
	{ .name = "purple", .background = "grey", .keys = { { &purple, NULL } } },
	{ .name = "orange", .background = "grey", .keys = { { &orange, NULL } } },
};

static const struct palette by_origin = {
	.name = "origin", .classify = classify_origin, .shows_kinds = true,
	.keys = { { &ember, "own code" }, { &straw, "libraries" },
		  { &slate, "kernel" }, { &sage, "JIT" }, { &lilac, "waker" },
		  { &mist, "waiting" }, { &stone, NULL } },
};
/* clang-format on */

const struct palette *palette_by_origin(void)
{
	return &by_origin;
}

const struct palette *palette_find(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(palettes); i++)
		if (strcmp(palettes[i].name, name) == 0)
			return &palettes[i];
	return NULL;
}

bool background_find(const char *name, uint32_t *color)
{
	static const struct {
		const char *name;
		uint32_t color;
	} backgrounds[] = {
		{ "yellow", 0xfaf8e4 }, { "blue", 0xeef1fb },
		{ "green", 0xedf7ec },	{ "grey", 0xf2f2f2 },
		{ "gray", 0xf2f2f2 },
	};

	for (size_t i = 0; i < COUNT_OF(backgrounds); i++) {
		if (strcmp(backgrounds[i].name, name) == 0) {
			*color = backgrounds[i].color;
			return true;
		}
	}
	return false;
}

unsigned palette_classify(const struct palette *palette, struct span name)
{
	return palette->classify ? palette->classify(name) : 0;
}

unsigned palette_classify_code(const struct palette *palette, struct span name,
			       enum code_kind kind)
{
	static const unsigned keys[] = {
		[CODE_UNKNOWN] = KEY_NO_CODE, [CODE_OWN] = KEY_OWN,
		[CODE_LIBRARY] = KEY_LIBRARY, [CODE_KERNEL] = KEY_KERNEL,
		[CODE_JIT] = KEY_JIT,	      [CODE_WAITING] = KEY_WAITING,
	};
	unsigned key = palette_classify(palette, name);

	return palette == &by_origin && key != KEY_WAKER && kind ? keys[kind]
								 : key;
}

/* A 24-bit hash. FNV-1a alone changes few bits for a name's last byte. */
static uint32_t spread(struct span text, uint64_t seed)
{
	uint64_t hash = hash_stable(text) ^ seed;

	hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15;
	return (uint32_t)(hash >> 40);
}

/* A hash of three bytes: the middle one picks the shade, the others vary it. */
static uint32_t shares_of(struct span name, struct shading shading)
{
	struct span tail;

	if (!shading.by_ends)
		return spread(name, shading.seed);
	name = without_module(name);
	tail = span_from(name, name.len > 3 ? name.len - 3 : 0);
	return (spread(span_head(name, 3), 0) & 0x00ff00) |
	       (spread(tail, 0) & 0xff00ff);
}

uint32_t palette_color(const struct palette *palette, unsigned key,
		       struct span name, struct shading shading)
{
	const struct hue *hue = palette->keys[key].hue;
	uint32_t shares = shares_of(name_unmarked(name), shading), color = 0;

	if (span_is(name, "-") || span_is(name, "--"))
		return SEPARATOR_GREY;
	if (!name.len && hue == &warm)
		return ROOT_GREY;
	if (!hue->by_channel)
		return color_mix(
			color_mix(hue->from, hue->to, shares >> 8 & 255),
			0xffffff, (shares & 255) / 10);
	for (unsigned shift = 0; shift < 24; shift += 8)
		color |= color_mix(hue->from, hue->to, shares >> shift & 255) &
			 255u << shift;
	return color;
}

uint32_t palette_swatch(const struct palette *palette, unsigned key)
{
	const struct hue *hue = palette->keys[key].hue;

	return color_mix(hue->from, hue->to, COLOR_FULL / 2);
}
