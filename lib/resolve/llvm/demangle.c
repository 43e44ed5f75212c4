/*
 * The C++ symbols that our demangler cannot read, such as those with the "Tn"
 * and "Tk" of Clang 18. LLVM's reads them, through llvm-cxxfilt.
 */
#include "lib/resolve/llvm/llvm.h"

#include "lib/names/names.h"
#include "lib/os/os.h"

#define SYMBOLIZER "llvm-symbolizer"

/* "/usr/bin/llvm-cxxfilt-18" for "/usr/bin/llvm-symbolizer-18". */
static bool find_program(struct buf *path, struct span symbolizer)
{
	struct span name = span_base_name(symbolizer);

	buf_add(path, span_head(symbolizer, symbolizer.len - name.len));
	if (!span_take(&name, SYMBOLIZER))
		return false;
	buf_str(path, "llvm-cxxfilt");
	buf_add(path, name);
	return os_is_program(buf_string(path));
}

static bool is_mangled(const struct target *target, struct span name)
{
	return span_starts(name, "_Z") && !span_has(name, "\n") &&
	       !(target->name_flags & NAME_NO_DEMANGLE);
}

/* Lists each such symbol once, as a line of `request`. */
static void list_symbols(const struct targets *targets, struct strtab *symbols,
			 struct buf *request)
{
	for (size_t i = 1; i < targets->count; i++) {
		const struct target *target = &targets->at[i];

		for (uint32_t k = 0; k < target->strings.count; k++) {
			struct span name = strtab_get(&target->strings, k);
			uint32_t known = symbols->count;

			span_take_last(&name, "@plt");
			if (is_mangled(target, name) &&
			    strtab_intern(symbols, name) == known) {
				buf_add(request, name);
				buf_char(request, '\n');
			}
		}
	}
}

static void rename_calls(struct target *target, const struct strtab *symbols,
			 const struct span *signatures)
{
	for (size_t i = 0; i < target->call_count; i++) {
		struct call *call = &target->calls[i];
		struct span name = strtab_get(&target->strings, call->name);
		bool stub = span_take_last(&name, "@plt");
		uint32_t id;

		if (!is_mangled(target, name) ||
		    !strtab_find(symbols, name, &id) || !signatures[id].len)
			continue;
		target->scratch.len = 0;
		name_from_signature(&target->scratch, signatures[id]);
		buf_str(&target->scratch, stub ? "@plt" : "");
		call->name = strtab_intern(&target->strings,
					   buf_span(&target->scratch));
	}
}

static bool is_in_time(void *deadline)
{
	return os_milliseconds() <= *(const uint64_t *)deadline;
}

void llvm_demangle(struct targets *targets,
		   const struct resolve_options *options)
{
	uint64_t deadline = os_milliseconds() + options->timeout / 1000000;
	struct buf program = { 0 }, request = { 0 }, reply = { 0 };
	struct strtab symbols = { 0 };

	list_symbols(targets, &symbols, &request);
	if (symbols.count &&
	    find_program(&program, span_of(options->symbolizer)) &&
	    os_exchange((const char *[]){ program.ptr, "-n", NULL }, OS_SILENT,
			buf_span(&request), &reply,
			&(struct os_watch){ is_in_time, &deadline }) == 0) {
		struct span *lines = mem_alloc(symbols.count, sizeof *lines);
		struct span rest = buf_span(&reply);

		for (uint32_t i = 0; i < symbols.count &&
				     span_take_until(&rest, '\n', &lines[i]);
		     i++)
			lines[i] = span_trim(lines[i]);
		for (size_t i = 1; i < targets->count; i++)
			rename_calls(&targets->at[i], &symbols, lines);
		free(lines);
	}
	strtab_deinit(&symbols);
	buf_deinit(&program);
	buf_deinit(&request);
	buf_deinit(&reply);
}
