#include "tests/fuzz/sites.h"

#include "lib/resolve/kallsyms.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct span text = { (const char *)data, size };
	struct kallsyms_query query = { .owner = SPAN(""), .generated = true };
	struct sites s;
	uint64_t anchor;

	sites_init(&s, ADDRESS_KERNEL);
	if (kallsyms_find(text, SPAN("_text"), &anchor))
		query.slide = 0xffffffff81000000 - anchor;
	kallsyms_name_sites(s.target, text, &query);
	query.owner = SPAN("nf-tables");
	query.sorted = true;
	kallsyms_name_sites(s.target, text, &query);
	sites_deinit(&s);
	return 0;
}
