#include "images.h"

#include "lib/base/buf.h"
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
			profile, &(struct module){ .addr = "runtime" });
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
			profile, &(struct module){ .addr = "relative",
						   .build_id = buf_string(&id),
						   .path = buf_string(&path),
						   .extra = images->extra });
		images->at = mem_grow(images->at, &images->cap,
				      images->count + 1, sizeof *images->at);
		ids_push(&images->order, (uint32_t)images->count);
		images->at[images->count++] = image;
	}
	buf_deinit(&id);
	buf_deinit(&path);
}

static int by_start(uint32_t a, uint32_t b, void *arg)
{
	const struct image *at = arg;

	return (at[a].start > at[b].start) - (at[a].start < at[b].start);
}

static const struct image *find(const struct images *images, uint64_t address)
{
	size_t low = 0, high = images->count;
	const struct image *image;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (images->at[images->order.at[middle]].start <= address)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low)
		return NULL;
	image = &images->at[images->order.at[low - 1]];
	return address <= image->end ? image : NULL;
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
	if (images->runtime) {
		ids_sort(images->order.at, images->count, by_start, images->at);
		profile_map(profile, place, images);
	}
	images->count = images->order.len = 0;
	images->runtime = 0;
}

void images_deinit(struct images *images)
{
	free(images->at);
	ids_deinit(&images->order);
}
