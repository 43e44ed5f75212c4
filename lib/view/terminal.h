/* What the environment says of the terminal. */
#pragma once

#include <stdbool.h>

bool terminal_is_utf8(void);
/* False under NO_COLOR. */
bool terminal_takes_color(void);
