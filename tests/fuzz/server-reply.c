#include "tests/fuzz/sites.h"

#include "symbolize/server.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct exchange x = { 0 };
	struct sites s;

	sites_init(&s, ADDRESS_RUNTIME);
	buf_add(&x.reply, (struct span){ (const char *)data, size });
	if (exchange_parse(&x))
		exchange_apply(&x, s.target);
	exchange_deinit(&x);
	sites_deinit(&s);
	return 0;
}
