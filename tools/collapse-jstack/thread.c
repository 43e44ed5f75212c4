#include "thread.h"

#include "java.h"
#include "lib/names/pool.h"
#include "lib/profile/source.h"
#include "lib/profile/stack.h"

/* The default of -XX:MaxJavaStackTraceDepth. */
#define MAX_PRINTED 1024

void thread_deinit(struct thread *t)
{
	buf_deinit(&t->name);
	buf_deinit(&t->scratch);
	ids_deinit(&t->stack);
	strtab_deinit(&t->lines);
	ids_deinit(&t->line_frames);
}

/*
 * Only a hint: a busy thread that has stopped for the dump itself may be
 * "waiting on condition".
 */
static enum state state_of_header(struct span details)
{
	static const char *const waits[] = {
		" waiting ", " sleeping", "WAITING", " BLOCKED", " Object.wait",
	};

	for (size_t i = 0; i < COUNT_OF(waits); i++)
		if (span_has(details, waits[i]))
			return STATE_WAITING;
	return STATE_RUNNABLE;
}

/* "nid=0x1a2b", and in later releases "nid=6699". 0 if there is none. */
static uint64_t native_id(struct span details)
{
	uint64_t id = 0;

	details = span_from(details, span_find(details, " nid="));
	if (span_take(&details, " nid=0x"))
		span_take_hex(&details, &id);
	else if (span_take(&details, " nid="))
		span_take_u64(&details, &id);
	return id;
}

void thread_name(struct thread *t, struct span name)
{
	t->name.len = 0;
	buf_add(&t->name, name);
}

void thread_state(struct thread *t, struct span state)
{
	if (t->state == STATE_UNSTATED)
		t->state = span_starts(state, "RUNNABLE") ? STATE_RUNNABLE
							  : STATE_WAITING;
}

void thread_begin(struct thread *t, struct span name, struct span details)
{
	t->open = true;
	t->from_file = false;
	t->id = t->c->times ? native_id(details) : 0;
	t->stack.len = t->carrier = 0;
	thread_name(t, name);
	t->hint = state_of_header(details);
	/* Waiting for a class's initializer is reported as RUNNABLE. */
	t->state = span_has(details, " in Object.wait()") ? STATE_WAITING
							  : STATE_UNSTATED;
	t->compiling = false;
}

/* For "a.b.App.spin" at "java.base@17/App.java:5", line 5 of a/b/App.java. */
static uint32_t locate(struct thread *t, uint32_t frame, struct span place)
{
	struct span package = profile_name(&t->c->profile, frame), file;
	uint64_t line;

	place = span_base_name(place);
	if (!span_take_until(&place, ':', &file) ||
	    !span_to_u64(place, &line) || line > UINT32_MAX)
		return frame;
	package = span_head(package, span_find_last(package, '.'));
	package = span_head(package, span_find_last(package, '.') + 1);
	t->scratch.len = 0;
	for (size_t i = 0; i < package.len; i++)
		buf_char(&t->scratch,
			 (char)(package.ptr[i] == '.' ? '/' : package.ptr[i]));
	buf_add(&t->scratch, file);
	return profile_at_line(&t->c->profile, frame, 0, buf_span(&t->scratch),
			       (uint32_t)line);
}

/* "App.spin(App.java:5)" */
bool thread_frame(struct thread *t, struct span text)
{
	uint32_t id = strtab_intern(&t->lines, text);
	struct span place;

	if (id == t->line_frames.len) {
		uint32_t frame = PROFILE_NONE;

		if (span_take_last_parens(&text, &place)) {
			t->scratch.len = 0;
			java_method(&t->scratch, span_trim(text));
			frame = profile_frame(&t->c->profile,
					      buf_span(&t->scratch));
			if (collapse_locations(t->c, false))
				frame = locate(t, frame, place);
		}
		ids_push(&t->line_frames, frame);
	}
	if (t->line_frames.at[id] != PROFILE_NONE)
		return stack_push(t->c->in, &t->stack, t->line_frames.at[id]);
	reader_skip(t->c->in, "expected \"at METHOD(PLACE)\"");
	return true;
}

bool thread_line(struct thread *t, struct span line)
{
	/* Before JDK 25, Thread.dump_to_file writes no "at". */
	if (span_take(&line, "at ") ||
	    (t->from_file && span_ends(line, ")") && !span_starts(line, "- ")))
		return thread_frame(t, line);
	if (span_take(&line, "java.lang.Thread.State: ")) {
		thread_state(t, line);
	} else if (span_starts(line, "Compiling:")) {
		t->compiling = true;
	} else if (span_starts(line, "Mounted virtual thread")) {
		t->carrier = t->stack.len;
	} else if (span_starts(line, "Carrying virtual thread")) {
		t->state = STATE_RUNNABLE;
	}
	return true;
}

static struct span name_at(const struct thread *t, size_t index)
{
	return index < t->stack.len
		       ? profile_name(&t->c->profile, t->stack.at[index])
		       : SPAN("");
}

static bool is_asleep(const struct thread *t)
{
	struct span leaf = name_at(t, t->carrier);

	if (!java_is_read(leaf))
		return java_is_waiting(leaf);
	for (size_t i = 1; i <= JAVA_READ_DEPTH; i++)
		if (java_read_blocks(name_at(t, t->carrier + i)))
			return true;
	return false;
}

/* The JVM's own threads have no frames, and are RUNNABLE while they sleep. */
static bool is_working(const struct thread *t)
{
	if (!t->stack.len)
		return t->compiling;
	return (t->state ? t->state : t->hint) == STATE_RUNNABLE &&
	       !is_asleep(t);
}

/* Why Thread.dump_to_file's thread is no sample of the program, or NULL. */
static const char *why_not_counted(const struct thread *t)
{
	if (span_is(name_at(t, 0), "jdk.internal.vm.Continuation.run"))
		return "of carrier threads, whose virtual threads are counted";
	for (size_t i = 0; i < t->stack.len; i++)
		if (span_starts(name_at(t, i), "jdk.internal.vm.ThreadDumper."))
			return "of the thread that wrote the dump";
	return NULL;
}

static uint32_t root_frame(struct thread *t)
{
	struct span name = buf_span(&t->name);

	/* As a virtual thread is by default. */
	if (!name.len && t->from_file)
		name = SPAN("[unnamed thread]");
	return profile_frame(&t->c->profile,
			     t->numbers ? name : name_of_pool(name));
}

bool thread_end(struct thread *t, uint64_t time)
{
	struct collapse *c = t->c;
	struct profile *profile = &c->profile;
	uint32_t node = PROFILE_ROOT;
	const char *why;

	if (!t->open)
		return true;
	t->open = false;
	why = t->from_file ? why_not_counted(t) : NULL;
	if (!why && !c->idle && !is_working(t))
		why = COLLAPSE_IDLE;
	if (!collapse_covers(c, time))
		why = COLLAPSE_OUTSIDE;
	if (why) {
		collapse_leave_out(c, why, 1);
		return true;
	}
	t->rootless += t->stack.len - t->carrier == MAX_PRINTED;
	t->stateless |= t->from_file && !t->state && !c->idle;
	collapse_thread(c, THREAD_NO_ID,
			t->id && t->id <= INT64_MAX ? (int64_t)t->id
						    : THREAD_NO_ID,
			buf_span(&t->name));
	if (c->threads)
		node = profile_child(profile, node, root_frame(t));
	node = stack_node(profile, node, &t->stack, 0, t->carrier);
	node = stack_node(profile, node, &t->stack, t->carrier, t->stack.len);
	return collapse_add_timed(c, node, 1, 1, time);
}
