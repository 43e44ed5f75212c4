#include "lib/view/terminal.h"

#include "lib/base/mem.h"

#include <string.h>

bool terminal_is_utf8(void)
{
	const char *const variables[] = { "LC_ALL", "LC_CTYPE", "LANG" };

	for (size_t i = 0; i < COUNT_OF(variables); i++) {
		const char *value = getenv(variables[i]);

		if (value && *value)
			return strstr(value, "UTF") || strstr(value, "utf");
	}
	return false;
}

bool terminal_takes_color(void)
{
	const char *no_color = getenv("NO_COLOR"), *term = getenv("TERM");

	return !(no_color && *no_color) && !(term && strcmp(term, "dumb") == 0);
}
