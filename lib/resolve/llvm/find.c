#include "lib/resolve/llvm/llvm.h"

#include "lib/os/os.h"

#include <stdlib.h>

#define PROGRAM "llvm-symbolizer"
/* Older versions lack options that we pass. */
#define OLDEST 9
#define NEWEST 60

static bool try_prefix(struct buf *path, const char *prefix)
{
	if (!prefix || !*prefix)
		return false;
	path->len = 0;
	buf_printf(path, "%s/bin/" PROGRAM, prefix);
	return os_is_program(buf_string(path));
}

static bool try_variable(struct buf *path, const char *name)
{
	return try_prefix(path, getenv(name));
}

/* Tries `before`, a major version and `after`, from the newest version down. */
static bool try_versions(struct buf *path,
			 bool (*try)(struct buf *path, const char *name),
			 const char *before, const char *after)
{
	struct buf name = { 0 };
	bool found = false;

	for (int major = NEWEST; !found && major >= OLDEST; major--) {
		name.len = 0;
		buf_printf(&name, "%s%d%s", before, major, after);
		found = try(path, buf_string(&name));
	}
	buf_deinit(&name);
	return found;
}

bool llvm_find(struct buf *path)
{
	return os_find_program(path, PROGRAM) ||
	       try_versions(path, os_find_program, PROGRAM "-", "") ||
	       try_variable(path, "PEPPER_LLVM_PREFIX") ||
	       try_versions(path, try_variable, "LLVM_SYS_", "1_PREFIX") ||
	       try_versions(path, try_prefix, "/usr/lib/llvm-", "") ||
	       try_prefix(path, "/opt/homebrew/opt/llvm") ||
	       try_versions(path, try_prefix, "/opt/homebrew/opt/llvm@", "") ||
	       try_prefix(path, "/usr/local/opt/llvm") ||
	       try_versions(path, try_prefix, "/usr/local/opt/llvm@", "") ||
	       try_prefix(path, "/home/linuxbrew/.linuxbrew/opt/llvm") ||
	       try_prefix(path, "C:/Program Files/LLVM");
}

void llvm_prepare_environment(void)
{
	os_unset_variable("DEBUGINFOD_URLS");
	os_unset_variable("LLVM_SYMBOLIZER_OPTS");
}
