#define _POSIX_C_SOURCE 200809L
#include "lib/os/unix/library.h"

#include <stdlib.h>

#ifdef _WIN32

void *os_load_library(const char *name)
{
	(void)name;
	return NULL;
}

os_function *os_library_function(void *library, const char *name)
{
	(void)library;
	(void)name;
	return NULL;
}

void os_set_variable(const char *name, const char *value)
{
	_putenv_s(name, value);
}

#else

#include <dlfcn.h>

void *os_load_library(const char *name)
{
	return dlopen(name, RTLD_NOW | RTLD_LOCAL);
}

os_function *os_library_function(void *library, const char *name)
{
	return __extension__(os_function *) dlsym(library, name);
}

void os_set_variable(const char *name, const char *value)
{
	setenv(name, value, 1);
}

#endif
