#include "frame.h"

#include "lib/base/mem.h"

/* Offsets are decimal. With debug information, "@file:line" may follow. */
static struct span without_offset(struct span symbol)
{
	size_t plus = symbol.len;

	while ((plus = span_find_last(span_head(symbol, plus), '+')) !=
	       SPAN_NONE) {
		struct span rest = span_from(symbol, plus + 1);
		uint64_t offset;

		if (plus && span_take_u64(&rest, &offset) &&
		    (!rest.len || rest.ptr[0] == '@'))
			return span_head(symbol, plus);
	}
	return symbol;
}

/* "[inlined] get@/src/a.c:3", which has no offset to end its name. */
static bool take_inlined(struct span *line)
{
	struct span number;

	if (!span_take(line, "[inlined]"))
		return false;
	*line = without_offset(span_trim_left(*line));
	number = span_from(*line, span_find_last(*line, ':'));
	if (span_take(&number, ":") && span_is_digits(number))
		*line = span_head(*line, span_find_char(*line, '@'));
	return true;
}

static enum side side_of_address(uint64_t address)
{
	return address >> 63 ? SIDE_KERNEL : SIDE_USER;
}

/* Goes by well-known entry points of x86-64, arm64, POWER, s390 and RISC-V. */
static enum side side_of_name(struct span name)
{
	static const char *const kernel[] = {
		"entry_SYS",
		"do_syscall_",
		"asm_",
		"ret_from_",
		"el0",
		"system_call",
		"__x64_sys_",
		"__arm64_sys_",
		"ksys_",
		"handle_exception",
		"do_trap_",
		"irq_exit",
		"handle_mm_fault",
		"__schedule",
		"vfs_",
		"page_fault",
		"apic_timer_inte",
		"finish_task_switch",
	};
	static const char *const user[] = {
		"__libc_", "__GI_", "start_thread", "__clone", "runtime.", "_Z",
	};

	for (size_t i = 0; i < COUNT_OF(kernel); i++)
		if (span_starts(name, kernel[i]))
			return SIDE_KERNEL;
	for (size_t i = 0; i < COUNT_OF(user); i++)
		if (span_starts(name, user[i]))
			return SIDE_USER;
	if (span_is(name, "main") || span_is(name, "_start") ||
	    span_has(name, "::"))
		return SIDE_USER;
	return SIDE_UNKNOWN;
}

/*
 * "vfs_read+207", "0x7f01ecb492ad", or in the modes raw and perf
 * "7f01ecb492ad" and "7f01ecb492ad read+13 (/lib/libc.so.6)".
 */
struct span frame_parse(struct span line, enum side *side)
{
	struct span rest = line, named, module;
	uint64_t address;

	if (take_inlined(&line)) {
		*side = side_of_name(line);
		return line;
	}
	span_take(&rest, "0x");
	/* "add" is a function: a short address must start with a digit. */
	if (!span_take_hex(&rest, &address) ||
	    (rest.len && rest.ptr[0] != ' ') ||
	    (!char_is_digit(line.ptr[0]) && line.len - rest.len < 6)) {
		line = without_offset(line);
		*side = side_of_name(line);
		return line;
	}
	*side = side_of_address(address);
	if (!rest.len)
		return line;
	named = rest;
	if (span_take_last_parens(&named, &module) && span_ends(named, " "))
		rest = named;
	return without_offset(span_trim(rest));
}

bool frame_is_evident(struct span line)
{
	struct span rest = line;

	span_take(&rest, "0x");
	while (rest.len && char_hex(rest.ptr[0]) >= 0)
		rest = span_from(rest, 1);
	return !rest.len || span_starts(rest, " 0x") ||
	       without_offset(line).len < line.len;
}
