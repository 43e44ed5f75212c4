/* Shared libraries that are loaded only when needed. Windows has none of them.
 */
#pragma once

/* Cast it to the function's own type. */
typedef void os_function(void);

/* NULL if it is not installed. It stays loaded until the process ends. */
void *os_load_library(const char *name);
/* NULL if the library has no such function. */
os_function *os_library_function(void *library, const char *name);
/* Sets an environment variable that one reads. No other thread may run. */
void os_set_variable(const char *name, const char *value);
