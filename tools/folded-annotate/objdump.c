#include "objdump.h"

#include "lib/base/mem.h"
#include "lib/io/diag.h"
#include "lib/os/os.h"
#include "lib/resolve/llvm/llvm.h"

/* "/usr/bin/llvm-objdump-14" lies beside "/usr/bin/llvm-symbolizer-14". */
static bool find_beside_symbolizer(struct buf *path)
{
	struct buf found = { 0 };
	bool ok = llvm_find(&found);

	if (ok) {
		struct span name = span_base_name(buf_span(&found));

		path->len = 0;
		buf_add(path,
			span_head(buf_span(&found), found.len - name.len));
		buf_str(path, "llvm-objdump");
		span_take(&name, "llvm-symbolizer");
		buf_add(path, name);
		ok = os_is_program(buf_string(path));
	}
	buf_deinit(&found);
	return ok;
}

bool objdump_find(struct buf *path, const char *given)
{
	if (!given)
		return os_find_program(path, "llvm-objdump") ||
		       find_beside_symbolizer(path) ||
		       os_find_program(path, "objdump") ||
		       diag_error(
			       "--asm needs llvm-objdump or objdump; install "
			       "LLVM or binutils");
	if (!strpbrk(given, "/\\") && os_find_program(path, given))
		return true;
	path->len = 0;
	buf_str(path, given);
	return os_is_program(given) ||
	       diag_error("--objdump %s: no such program", given);
}

/* Makes each run of white space one space. */
static size_t squeeze(char *text, size_t len)
{
	size_t kept = 0;

	for (size_t i = 0; i < len; i++)
		if (!char_is_space(text[i]))
			text[kept++] = text[i];
		else if (kept && text[kept - 1] != ' ')
			text[kept++] = ' ';
	return kept;
}

/* "    1180:      \tmovq\t%rdi, %rax" */
void objdump_parse(struct disassembly *out, const struct code_range *range)
{
	struct span rest = buf_span(&out->text), line;
	uint64_t least = range->start, address;

	while (span_take_until(&rest, '\n', &line)) {
		line = span_trim(line);
		if (!span_take_hex(&line, &address) || !span_take(&line, ":") ||
		    !line.len || !char_is_space(line.ptr[0]) ||
		    address < least || address >= range->end)
			continue;
		line.len = squeeze(out->text.ptr + (line.ptr - out->text.ptr),
				   line.len);
		out->at = mem_grow(out->at, &out->cap, out->count + 1,
				   sizeof *out->at);
		out->at[out->count++] = (struct instruction){ address, line };
		least = address + 1;
	}
}

bool objdump_run(struct disassembly *out, const char *program,
		 const struct code_range *range)
{
	struct buf start = { 0 }, stop = { 0 }, file = { 0 }, arch = { 0 };
	int status;

	buf_printf(&start, "--start-address=0x%llx",
		   (unsigned long long)range->start);
	buf_printf(&stop, "--stop-address=0x%llx",
		   (unsigned long long)range->end);
	/* Both programs read "-x" as an option, and "@x" as a file of them. */
	buf_printf(&file, "%s%s", strchr("-@", *range->path) ? "./" : "",
		   range->path);
	if (range->arch)
		buf_printf(&arch, "--arch=%s", range->arch);
	status = os_exchange(
		(const char *const[]){ program, "-d", "-z", "-C",
				       "--no-show-raw-insn", buf_string(&start),
				       buf_string(&stop), buf_string(&file),
				       arch.len ? buf_string(&arch) : NULL,
				       NULL },
		OS_SILENT, SPAN(""), &out->text, NULL);
	buf_deinit(&start);
	buf_deinit(&stop);
	buf_deinit(&file);
	buf_deinit(&arch);
	if (status == 0)
		objdump_parse(out, range);
	return out->count ||
	       diag_error("%s could not disassemble %s at 0x%llx; it may be "
			  "for another processor (see --objdump)",
			  program, range->path,
			  (unsigned long long)range->start);
}

void disassembly_deinit(struct disassembly *code)
{
	free(code->at);
	buf_deinit(&code->text);
}
