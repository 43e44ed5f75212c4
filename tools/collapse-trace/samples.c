/* "samples" and "stackFrames", as Hermes and older Chrome write them. */
#include "lib/profile/stack.h"
#include "trace.h"

static uint32_t frame_index(struct trace *t, struct span id)
{
	uint32_t known = t->frame_ids.count;
	uint32_t index = strtab_intern(&t->frame_ids, id);

	if (index == known) {
		t->frames = mem_grow(t->frames, &t->frame_cap,
				     (size_t)index + 1, sizeof *t->frames);
		t->frames[index] = (struct stack_frame){ 0 };
	}
	return index;
}

static uint32_t take_frame_id(struct trace *t, struct json_stream *s)
{
	struct span id = trace_id(s);

	return id.len ? frame_index(t, id) : PROFILE_NONE;
}

/* {"name": "parse", "category": "JavaScript", "parent": 2} */
static struct stack_frame read_frame(struct trace *t, struct json_stream *s)
{
	struct profile *profile = &t->c->profile;
	struct stack_frame frame = { profile_frame(profile, SPAN("")),
				     PROFILE_NONE, true };
	struct span key, name;

	json_stream_enter(s, '{', "a stack frame");
	while (json_stream_member(s, &key)) {
		if (span_is(key, "parent"))
			frame.parent = take_frame_id(t, s);
		else if (!span_is(key, "name"))
			json_stream_skip(s);
		else if (json_stream_text(s, &name))
			frame.frame = span_is(name, "[root]")
					      ? PROFILE_NONE
					      : profile_frame(profile, name);
	}
	return frame;
}

void samples_read_frames(struct trace *t, struct json_stream *s)
{
	struct span id;

	json_stream_enter(s, '{', "\"stackFrames\"");
	while (json_stream_member(s, &id)) {
		uint32_t index = frame_index(t, id);
		struct stack_frame frame = read_frame(t, s);

		t->frames[index] = frame;
	}
}

static void read_weight(struct json_stream *s, uint64_t *weight)
{
	struct span text;
	int64_t value;

	if (!json_stream_text(s, &text) || !text.len)
		return;
	if (json_stream_number(text, 3, &value) && value >= 0 &&
	    value % 1000 == 0)
		*weight = (uint64_t)value / 1000;
	else
		json_stream_fail(s,
				 "a sample's \"weight\" is \"%.*s\"; expected "
				 "a whole number",
				 SPAN_ARG(text));
}

/* {"ts": "1000", "pid": 1, "tid": "2", "weight": "1", "sf": 3} */
static struct trace_sample read_sample(struct trace *t, struct json_stream *s)
{
	struct trace_sample sample = { .weight = 1, .leaf = PROFILE_NONE };
	uint32_t pid = 0, tid = 0;
	bool timed = false;
	struct span key;

	while (json_stream_member(s, &key)) {
		if (span_is(key, "ts"))
			timed = trace_time(s, "ts", &sample.time);
		else if (span_is(key, "pid"))
			pid = trace_word(t, s);
		else if (span_is(key, "tid"))
			tid = trace_word(t, s);
		else if (span_is(key, "sf"))
			sample.leaf = take_frame_id(t, s);
		else if (span_is(key, "weight"))
			read_weight(s, &sample.weight);
		else
			json_stream_skip(s);
	}
	t->has_untimed_samples |= !timed;
	sample.track = trace_track(t, pid, tid);
	return sample;
}

void samples_read(struct trace *t, struct json_stream *s)
{
	json_stream_enter(s, '[', "\"samples\"");
	while (json_stream_item(s) && json_stream_enter(s, '{', "a sample")) {
		t->samples = mem_grow(t->samples, &t->sample_cap,
				      t->sample_count + 1, sizeof *t->samples);
		t->samples[t->sample_count++] = read_sample(t, s);
	}
}

/* `known` maps a root and a stack frame to their node. */
static bool find_node(struct trace *t, struct map64 *known, struct ids *path,
		      uint32_t at, uint32_t *node)
{
	uint64_t root = (uint64_t)*node << 32;

	for (; at != PROFILE_NONE && !map64_get(known, root | at, node);
	     at = t->frames[at].parent) {
		if (!t->frames[at].defined || path->len == t->frame_ids.count)
			return reader_fail(
				t->c->in, "stack frame \"%.*s\" %s",
				SPAN_ARG(strtab_get(&t->frame_ids, at)),
				t->frames[at].defined
					? "is its own caller"
					: "is not in \"stackFrames\"");
		ids_push(path, at);
	}
	while (path->len) {
		at = path->at[--path->len];
		if (t->frames[at].frame != PROFILE_NONE)
			*node = profile_child(&t->c->profile, *node,
					      t->frames[at].frame);
		map64_set(known, root | at, *node);
	}
	return true;
}

bool samples_collapse(struct trace *t)
{
	struct map64 known = { 0 };
	struct ids path = { 0 };
	int64_t first = INT64_MAX;
	bool ok = collapse_unit(t->c, "samples");

	if (t->has_untimed_samples && collapse_needs_times(t->c) &&
	    !collapse_do_without_times(t->c))
		return reader_fail(t->c->in, "some samples have no \"ts\", so "
					     "their times are not known");
	for (size_t i = 0; i < t->sample_count; i++)
		if (t->samples[i].time < first)
			first = t->samples[i].time;
	for (size_t i = 0; ok && i < t->sample_count; i++) {
		const struct trace_sample *sample = &t->samples[i];
		uint32_t node = trace_root(t, &t->tracks[sample->track]);

		ok = find_node(t, &known, &path, sample->leaf, &node) &&
		     collapse_add_timed(t->c, node, sample->weight,
					sample->weight,
					(uint64_t)(sample->time - first));
	}
	map64_deinit(&known);
	ids_deinit(&path);
	return ok;
}
