#include "tests/fuzz/sites.h"

#include "lib/resolve/sources.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct sites s;

	sites_init(&s, ADDRESS_JIT);
	jit_read_map(s.target, (struct span){ (const char *)data, size });
	sites_deinit(&s);
	return 0;
}
