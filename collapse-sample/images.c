#include "images.h"

#include "lib/base/buf.h"
#include "lib/base/search.h"
#include "lib/object/build_id.h"

#define UUID_DIGITS 32

struct image {
	uint64_t start, end; /* inclusive */
	uint32_t module;
};

uint32_t images_locate(struct images *images, struct profile *profile,
		       uint32_t frame, uint64_t address)
{
	if (!images->runtime)
		images->runtime = profile_module(
			profile, &(struct module){ .kind = ADDRESS_RUNTIME });
	return profile_locate(profile, frame, images->runtime, address);
}

static bool take_address(struct span *text, uint64_t *address)
{
	*text = span_trim_left(*text);
	return span_take(text, "0x") && span_take_hex(text, address);
}

/* Eats up to and including "<11111111-2222-3333-4444-555555555555>". */
static bool take_uuid(struct span *text, struct buf *id)
{
	struct span skipped, uuid;

	while (span_take_until(text, '<', &skipped) && text->len) {
		struct span rest = *text;

		uuid = span_head(rest, UUID_DIGITS + strlen("---->"));
		if (!span_take_last(&uuid, ">"))
			continue;
		id->len = 0;
		build_id_add_digits(id, uuid);
		if (id->len == UUID_DIGITS) {
			*text = span_from(rest, uuid.len + 1);
			return true;
		}
	}
	return false;
}

/* "  0x102b78000 -  0x102b7bfff +app (0) <UUID> /Users/USER/app" */
void images_add(struct images *images, struct profile *profile,
		struct span line)
{
	struct buf id = { 0 }, path = { 0 };
	struct image image;
	struct span dash;

	if (take_address(&line, &image.start) && span_take_word(&line, &dash) &&
	    span_is(dash, "-") && take_address(&line, &image.end) &&
	    take_uuid(&line, &id)) {
		buf_add(&path, span_trim(line));
		image.module = profile_module(
			profile,
			&(struct module){ .kind = ADDRESS_RELATIVE,
					  .build_id = buf_string(&id),
					  .path = buf_string(&path),
					  .no_demangle = images->no_demangle });
		images->at = mem_grow(images->at, &images->cap,
				      images->count + 1, sizeof *images->at);
		images->at[images->count++] = image;
	}
	buf_deinit(&id);
	buf_deinit(&path);
}

static int by_start(const void *left, const void *right)
{
	const struct image *a = left, *b = right;

	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	return (a->module > b->module) - (a->module < b->module);
}

static const struct image *find(const struct images *images, uint64_t address)
{
	size_t above = SEARCH_UPPER_BOUND(images->at, images->count,
					  struct image, start, address);

	return above && address <= images->at[above - 1].end
		       ? &images->at[above - 1]
		       : NULL;
}

static void place(struct profile *profile, uint32_t frame, struct ids *out,
		  void *arg)
{
	const struct images *images = arg;
	struct frame old = profile->frames[frame];

	if (old.module == images->runtime) {
		const struct image *image = find(images, old.address);

		frame = image ? profile_locate(profile, frame, image->module,
					       old.address - image->start)
			      : profile_locate(profile, frame, 0, 0);
	}
	ids_push(out, frame);
}

void images_place(struct images *images, struct profile *profile)
{
	if (images->count)
		qsort(images->at, images->count, sizeof *images->at, by_start);
	if (images->runtime)
		profile_map(profile, place, images);
	images->count = 0;
	images->runtime = 0;
}

void images_deinit(struct images *images)
{
	free(images->at);
}
