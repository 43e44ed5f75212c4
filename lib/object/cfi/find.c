/* Chooses the rule for an address, and keeps it. */
#include "lib/object/cfi/private.h"

#include "lib/base/hash/map64.h"
#include "lib/base/mem.h"
#include "lib/object/elf_image.h"
#include "lib/object/go/go.h"

/* How far the code at an ELF entry point runs before its last call. */
#define ENTRY_SIZE 64

struct cfi {
	struct elf *elf;
	enum cfi_machine machine;
	struct cfi_abi abi;
	struct cfi_tables *tables;
	struct map64
		known[2]; /* by vaddr: for callers, and interrupted frames */
	struct cfi_rule **rules;
	size_t rule_count, rule_cap;
};

struct cfi *cfi_open(struct elf *elf, enum cfi_machine machine)
{
	struct cfi_abi abi = cfi_abi_of(machine);
	struct cfi *cfi;

	if (elf->image.machine != abi.elf_machine || elf->image.big_endian ||
	    elf->image.wide != (abi.word == 8) || elf->debug_only)
		return NULL;
	cfi = mem_alloc(1, sizeof *cfi);
	*cfi = (struct cfi){ elf, machine, abi,
			     .tables = cfi_tables_open(elf) };
	return cfi;
}

void cfi_close(struct cfi *cfi)
{
	if (!cfi)
		return;
	for (size_t i = 0; i < cfi->rule_count; i++)
		free(cfi->rules[i]);
	free(cfi->rules);
	map64_deinit(&cfi->known[0]);
	map64_deinit(&cfi->known[1]);
	cfi_tables_close(cfi->tables);
	free(cfi);
}

/* The file's bytes from `vaddr` on. */
static struct span code_at(const struct cfi *cfi, uint64_t vaddr)
{
	uint64_t offset;

	if (!elf_vaddr_to_offset(cfi->elf, vaddr, &offset))
		return SPAN("");
	return bytes_slice(cfi->elf->image.bytes, offset,
			   cfi->elf->image.bytes.len - offset);
}

static bool code_is(const struct cfi *cfi, uint64_t vaddr, struct span code)
{
	return span_equal(span_head(code_at(cfi, vaddr), code.len), code);
}

/* The call of rt_sigreturn, to which a signal handler returns. */
static bool is_sigreturn(const struct cfi *cfi, uint64_t vaddr)
{
	if (cfi->machine == CFI_ARM64)
		return code_is(cfi, vaddr,
			       SPAN("\x68\x11\x80\xd2\x01\0\0\xd4"));
	return cfi->machine == CFI_X86_64 &&
	       (code_is(cfi, vaddr, SPAN("\x48\xc7\xc0\x0f\0\0\0\x0f\x05")) ||
		code_is(cfi, vaddr, SPAN("\xb8\x0f\0\0\0\x0f\x05")));
}

/* Within that call, as the kernel has yet to restore the registers. */
static bool is_in_sigreturn(const struct cfi *cfi, uint64_t vaddr)
{
	if (cfi->machine == CFI_ARM64)
		return is_sigreturn(cfi, vaddr - 8);
	return code_is(cfi, vaddr - 2, SPAN("\x0f\x05")) &&
	       (is_sigreturn(cfi, vaddr - 9) || is_sigreturn(cfi, vaddr - 7));
}

/* glibc has no rule within clone and clone3, as it would not fit the child. */
static bool is_in_clone(const struct cfi *cfi, uint64_t vaddr)
{
	return cfi->machine == CFI_X86_64 &&
	       (code_is(cfi, vaddr - 7, SPAN("\xb8\x38\0\0\0\x0f\x05")) ||
		code_is(cfi, vaddr - 7, SPAN("\xb8\xb3\x01\0\0\x0f\x05")));
}

static bool is_return(const struct cfi *cfi, uint64_t vaddr)
{
	return code_is(cfi, vaddr,
		       cfi->machine == CFI_ARM64 ? SPAN("\xc0\x03\x5f\xd6")
						 : SPAN("\xc3"));
}

/* The section of stubs that holds `vaddr`; its size is 0 if none does. */
static struct elf_section plt_at(const struct cfi *cfi, uint64_t vaddr,
				 bool *lazy)
{
	static const char *const names[] = { ".plt", ".plt.sec", ".plt.got",
					     ".iplt" };

	for (size_t i = 0; i < COUNT_OF(names); i++) {
		struct elf_section plt =
			elf_section_named(&cfi->elf->image, names[i]);

		*lazy = !i;
		if (vaddr - plt.vaddr < plt.size)
			return plt;
	}
	return (struct elf_section){ 0 };
}

bool cfi_direct_call(const struct cfi *cfi, uint64_t vaddr, uint64_t *target)
{
	uint64_t word = bytes_little(code_at(cfi, vaddr - 4), 0, 4);
	bool direct, lazy;

	if (cfi->machine == CFI_ARM64) {
		*target = vaddr - 4 + (uint64_t)((int32_t)(word << 6) / 16);
		direct = word >> 26 == 0x25;
	} else {
		*target = vaddr + (uint64_t)(int32_t)word;
		direct = code_is(cfi, vaddr - 5, SPAN("\xe8")) &&
			 elf_is_code(cfi->elf, *target);
	}
	return direct && !plt_at(cfi, *target, &lazy).size;
}

static void save(struct cfi_draft *draft, uint8_t number, int32_t offset)
{
	draft->saved[draft->rule.saved_count++] =
		(struct cfi_saved){ .number = number, .offset = offset };
}

/* A function that has lowered the stack pointer by `size` since its entry. */
static void draft_plain(const struct cfi *cfi, uint32_t size,
			struct cfi_draft *draft)
{
	struct cfi_rule *rule = &draft->rule;

	rule->kind = CFI_EXACT;
	rule->cfa_register = cfi->abi.sp;
	rule->cfa_offset = size;
	rule->return_register = cfi->abi.return_register;
	if (cfi->machine != CFI_ARM64) {
		rule->cfa_offset += cfi->abi.word;
		save(draft, rule->return_register, -cfi->abi.word);
	}
}

static void draft_copy(const struct cfi_rule *rule, struct cfi_draft *draft)
{
	draft->rule = *rule;
	memcpy(draft->saved, rule->saved,
	       rule->saved_count * sizeof *rule->saved);
}

/*
 * The runtime's functions that start afresh on the thread's own stack are its
 * roots there: the goroutine's stack is elsewhere, and not in the copy.
 */
static bool draft_go(struct cfi *cfi, uint64_t vaddr, struct cfi_draft *draft)
{
	const struct go_table *table = elf_go_table(cfi->elf);
	struct go_frame go;
	struct span name;

	if (!table || !go_frame_at(table, vaddr, &go))
		return false;
	name = span_of(go.name);
	if (go.root || span_is(name, "runtime.systemstack") ||
	    span_is(name, "runtime.mcall") ||
	    span_is(name, "runtime.morestack") ||
	    span_is(name, "runtime.clone")) {
		draft->rule.kind = CFI_ROOT;
		draft->rule.called_elsewhere =
			span_is(name, "runtime.systemstack");
	} else if (go.switches_stack || go.size > INT32_MAX) {
		draft_copy(cfi_frame_pointer_rule(cfi->machine), draft);
	} else {
		draft_plain(cfi, go.size, draft);
		draft->rule.frame_pointer = go.size && cfi->machine != CFI_I386;
		draft->rule.keeps_chain = !go.size;
		draft->rule.interrupts = span_is(name, "runtime.asyncPreempt");
		if (go.size && cfi->machine == CFI_ARM64)
			save(draft, cfi->abi.return_register,
			     -(int32_t)go.size);
		else if (draft->rule.frame_pointer)
			save(draft, cfi->abi.fp, -16);
	}
	return true;
}

/* lld, and any linker for arm64, writes no rules for the stubs of the PLT. */
static bool draft_plt(const struct cfi *cfi, uint64_t vaddr,
		      struct cfi_draft *draft)
{
	bool lazy;
	struct elf_section plt = plt_at(cfi, vaddr, &lazy);
	uint64_t at = vaddr - plt.vaddr;
	unsigned pushed = 0;

	if (!plt.size)
		return false;
	/* Lazy binding: a stub pushes a word, and the header another. */
	if (lazy && cfi->machine == CFI_ARM64)
		pushed = at >= 4 && at < 32 ? 2 : 0;
	else if (lazy)
		pushed = at < 16 ? 1 + (at >= 6) : at % 16 >= 11;
	draft_plain(cfi, pushed * cfi->abi.word, draft);
	return true;
}

/* Where a function that keeps a frame pointer has yet to set it. */
static bool draft_prologue(const struct cfi *cfi, uint64_t vaddr,
			   struct cfi_draft *draft)
{
	if (cfi->machine != CFI_X86_64)
		return false;
	if (code_is(cfi, vaddr, SPAN("\x55\x48\x89\xe5")) ||
	    code_is(cfi, vaddr, SPAN("\xf3\x0f\x1e\xfa\x55")))
		draft_plain(cfi, 0, draft);
	else if (code_is(cfi, vaddr - 1, SPAN("\x55\x48\x89\xe5")))
		draft_plain(cfi, 8, draft);
	return draft->rule.kind == CFI_EXACT;
}

/* The dynamic loader's entry has no rule, nor has musl's. */
static bool is_at_entry(const struct cfi *cfi, uint64_t vaddr)
{
	uint64_t entry = bytes_little(cfi->elf->image.bytes, 24, cfi->abi.word);
	const struct symbol *symbol;

	if (!entry || vaddr - entry >= ENTRY_SIZE)
		return false;
	symbol = symbols_find(elf_symbols(cfi->elf), vaddr);
	return !symbol || symbol->start == entry || symbol->name[0] == '_';
}

static bool saves_frame_pointer(const struct cfi *cfi,
				const struct cfi_draft *draft)
{
	const struct cfi_rule *rule = &draft->rule;
	const struct cfi_saved *returns = draft->saved;

	/* On arm64 gcc keeps the CFA on sp, and saves x29 and x30 as a pair. */
	for (unsigned i = 1; i < rule->saved_count; i++)
		if (draft->saved[i].number == cfi->abi.fp)
			return cfi->machine == CFI_ARM64
				       ? returns->offset - (int64_t)draft
								   ->saved[i]
								   .offset ==
						 8
				       : rule->cfa_register == cfi->abi.fp ||
						 draft->saved[i]
							 .expression.count;
	return false;
}

static void draft_rule(struct cfi *cfi, uint64_t pc, bool interrupted,
		       struct cfi_draft *draft)
{
	/* After a call that never returns, the next byte is another function.
	 */
	uint64_t vaddr = pc - !interrupted;

	if (is_sigreturn(cfi, pc) ||
	    (interrupted && is_in_sigreturn(cfi, pc))) {
		draft_copy(cfi_sigreturn_rule(cfi->machine), draft);
	} else if (interrupted && is_return(cfi, pc)) {
		/* Some compilers write no rules for an epilogue. */
		draft_plain(cfi, 0, draft);
	} else if (draft_go(cfi, vaddr, draft)) {
		return;
	} else if (cfi_tables_find(cfi->tables, cfi->machine, vaddr, draft)) {
		draft->rule.frame_pointer = !draft->rule.interrupts &&
					    saves_frame_pointer(cfi, draft);
	} else if (interrupted && is_in_clone(cfi, pc)) {
		draft_plain(cfi, 0, draft);
		draft->rule.clones = true;
	} else if (is_at_entry(cfi, vaddr)) {
		draft->rule.kind = CFI_ROOT;
	} else if (!interrupted || !(draft_plt(cfi, pc, draft) ||
				     draft_prologue(cfi, pc, draft))) {
		draft_copy(cfi_frame_pointer_rule(cfi->machine), draft);
	}
}

/* makecontext makes a coroutine's first function return to such a one. */
static bool starts_coroutine(struct cfi *cfi, uint64_t pc)
{
	const struct symbol *symbol = symbols_find(elf_symbols(cfi->elf), pc);
	struct span name = span_of(symbol ? symbol->name : "");

	return span_is(name, "__start_context") ||
	       span_is(name, "__startcontext");
}

static uint32_t offset_in_function(struct cfi *cfi, uint64_t pc,
				   bool interrupted)
{
	const struct go_table *table = elf_go_table(cfi->elf);
	uint64_t vaddr = pc - !interrupted, start = pc;
	const struct symbol *symbol;
	struct go_frame go;

	if (table && go_frame_at(table, vaddr, &go))
		start = go.start;
	else if (!elf_function_start(cfi->elf, vaddr, &start))
		start = (symbol = symbols_find(elf_symbols(cfi->elf), vaddr))
				? symbol->start
				: pc;
	return (uint32_t)(pc - start);
}

/* One allocation holds the rule, then its operations and its registers. */
static struct cfi_rule *keep(const struct cfi_draft *draft)
{
	size_t ops = draft->op_count * sizeof *draft->ops;
	size_t saved = draft->rule.saved_count * sizeof *draft->saved;
	struct cfi_rule *rule = mem_alloc(1, sizeof *rule + ops + saved);

	*rule = draft->rule;
	rule->ops = memcpy(rule + 1, draft->ops, ops);
	rule->saved = memcpy((char *)(rule + 1) + ops, draft->saved, saved);
	return rule;
}

const struct cfi_rule *cfi_rule_at(struct cfi *cfi, uint64_t vaddr,
				   bool interrupted)
{
	uint32_t index;

	if (!map64_get(&cfi->known[interrupted], vaddr, &index)) {
		struct cfi_draft draft;

		memset(&draft, 0, offsetof(struct cfi_draft, ops));
		draft.op_count = 0;
		draft_rule(cfi, vaddr, interrupted, &draft);
		draft.rule.plausible = interrupted || draft.rule.interrupts ||
				       draft.rule.kind == CFI_ROOT ||
				       elf_may_follow_call(cfi->elf, vaddr);
		if (!draft.rule.plausible && starts_coroutine(cfi, vaddr))
			draft.rule = (struct cfi_rule){ .kind = CFI_ROOT,
							.plausible = true };
		draft.rule.into_function =
			offset_in_function(cfi, vaddr, interrupted);
		index = (uint32_t)cfi->rule_count++;
		cfi->rules =
			mem_grow(cfi->rules, &cfi->rule_cap, cfi->rule_count,
				 sizeof(struct cfi_rule *));
		cfi->rules[index] = keep(&draft);
		map64_set(&cfi->known[interrupted], vaddr, index);
	}
	return cfi->rules[index];
}
