/* The names of perf's frames. */
#include "perf.h"

#include "lib/names/names.h"

/* The kernel keeps this much of a name. */
#define COMM_MAX 15

static uint32_t task_frame(struct profile *profile,
			   const struct perf_options *options, struct span comm,
			   struct span pid, const struct span *tid,
			   struct buf *out)
{
	out->len = 0;
	buf_add(out, comm.len ? comm : SPAN("[unknown]"));
	for (size_t i = 0; i < out->len; i++)
		if (out->ptr[i] == ' ')
			out->ptr[i] = '_';
	if (options->pid || options->tid) {
		buf_char(out, '-');
		buf_add(out, pid.len ? pid : SPAN("?"));
	}
	if (options->tid && tid) {
		buf_char(out, '/');
		buf_add(out, tid->len ? *tid : SPAN("?"));
	}
	return profile_frame(profile, buf_span(out));
}

static bool shows_program(const struct perf_options *options,
			  struct span program)
{
	if (!options->program)
		return options->processes && program.len;
	return program.len &&
	       !span_equal(span_head(span_base_name(span_of(options->program)),
				     COMM_MAX),
			   program);
}

uint32_t perf_task_node(struct profile *profile, uint32_t parent,
			const struct collapse *c,
			const struct perf_options *options,
			const struct perf_task *task, struct buf *scratch)
{
	bool shows_ids = (options->pid || options->tid) && task->tid.len;
	uint32_t program = PROFILE_NONE, thread;

	if (shows_program(options, task->program)) {
		program = task_frame(profile, options, task->program, task->pid,
				     NULL, scratch);
		parent = profile_child(profile, parent, program);
	}
	if (!c->threads ||
	    (!task->comm.len && !task->program.len && !shows_ids))
		return parent;
	thread = task_frame(profile, options, task->comm, task->pid, &task->tid,
			    scratch);
	return thread == program ? parent
				 : profile_child(profile, parent, thread);
}

bool perf_module_is_kernel(struct span module)
{
	static const char *const user[] = {
		"[unknown]", "[vdso", "[vsyscall]", "[heap]",	"[stack",
		"[anon",     "[JIT]", "[uprobes]",  "[sigpage]"
	};
	struct span name = span_base_name(module);

	if (span_starts(module, "[")) {
		for (size_t i = 0; i < COUNT_OF(user); i++)
			if (span_starts(module, user[i]))
				return false;
		return true;
	}
	if (!span_take_last(&name, ".xz") && !span_take_last(&name, ".gz"))
		span_take_last(&name, ".zst");
	return span_ends(name, "vmlinux") || span_starts(name, "vmlinux-") ||
	       span_ends(name, ".ko") || span_starts(module, "bpf_prog_") ||
	       span_starts(module, "bpf_trampoline_");
}

bool perf_module_is_jit(struct span module)
{
	struct span name = span_base_name(module);

	if (span_take(&name, "perf-") && span_take_last(&name, ".map"))
		return span_is_digits(name);
	return span_starts(name, "jitted-") && span_ends(name, ".so");
}

void perf_row_name(struct buf *out, const struct perf_options *options,
		   const struct perf_row *row, unsigned name_flags)
{
	bool jit = perf_module_is_jit(row->module);
	size_t start = out->len;

	if (row->symbol.len && !span_is(row->symbol, "[unknown]")) {
		name_from_symbol(out, row->symbol,
				 name_flags | (jit ? NAME_JIT : 0));
	} else {
		name_from_module(out, row->module);
		if (options->addrs) {
			out->len--;
			buf_str(out, " <");
			buf_hex(out, row->address);
			buf_str(out, ">]");
		}
	}
	if (name_mark(span_from(buf_span(out), start)))
		return;
	/* The kernel supplies these, although they run in user mode. */
	if (options->kernel && (perf_module_is_kernel(row->module) ||
				span_starts(row->module, "[vdso") ||
				span_is(row->module, "[vsyscall]")))
		buf_str(out, "_[k]");
	else if (options->jit && jit)
		buf_str(out, "_[j]");
}
