#include "lib/profile/code.h"

#include "lib/names/names.h"

/* By enum code_kind. */
static const char *const code_names[] = { "", "own", "library", "kernel",
					  "jit" };

/* Parts of the paths at which systems and package managers put code. */
static const char *const library_folders[] = {
	"/usr/lib/",
	"/usr/lib32/",
	"/usr/lib64/",
	"/usr/include/",
	"/usr/local/lib/",
	"/usr/local/include/",
	"/usr/local/go/",
	"/usr/share/go",
	"/include/c++/",
	"/lib/gcc/",
	"/lib/clang/",
	"/libstdc++-v3/",
	"/sysdeps/",
	"/rustc/",
	"/rust/deps/",
	"/rustlib/",
	"/.cargo/registry/",
	"/.cargo/git/",
	"/pkg/mod/",
	"/node_modules/",
	"/site-packages/",
	"/dist-packages/",
	"/lib/python2.",
	"/lib/python3.",
	"/lib/jvm/",
	"/jdk/lib/",
	"/jre/lib/",
	"/System/Library/",
	"/opt/homebrew/",
	"/Cellar/",
	"/Xcode.app/",
	"/CommandLineTools/",
	"/vcpkg_installed/",
	"/.conan2/",
	"\\Windows\\",
	"\\WINDOWS\\",
	"\\node_modules\\",
	"\\site-packages\\",
	"\\.cargo\\registry\\",
	"\\Microsoft Visual Studio\\",
	NULL,
};

static const char *const library_roots[] = {
	"/lib/", "/lib32/", "/lib64/", "node:", "<frozen ", "$GOROOT/", NULL,
};

/* The starts of the file names of runtimes, wherever they are installed. */
static const char *const runtime_files[] = {
	"[vdso]",    "linux-vdso", "ld-linux",	 "ld-musl",    "libc.so",
	"libc-2.",   "libm.so",	   "libm-2.",	 "libpthread", "libstdc++",
	"libc++",    "libgcc_s",   "libsystem_", "libdyld.",   "libobjc.",
	"libjvm.",   "libjava.",   "libjli.",	 "libnode.",   "libpython",
	"python3.",  "ntdll.",	   "kernel32.",	 "KERNEL32.",  "KernelBase.",
	"ucrtbase.", "msvcrt.",	   NULL,
};

/* Programs that run the user's code, and are not it. */
static const char *const runtime_programs[] = {
	"node",	    "node.exe", "python", "python3", "python.exe", "java",
	"java.exe", "ruby",	"perl",	  "dyld",    NULL,
};

/* The starts of the names in the standard libraries. */
static const char *const library_names[] = {
	"std::",	"core::",    "alloc::",	 "hashbrown::", "__gnu_cxx::",
	"__cxxabiv1::", "__libc_",   "__GI_",	 "__rust_",	"__rdl_",
	"v8::",		"Builtins_", "runtime.", "runtime/",	"internal/",
	"syscall.",	"java.",     "java/",	 "javax.",	"javax/",
	"jdk.",		"jdk/",	     "sun.",	 "sun/",	"Ljava/",
	"Ljdk/",	"Lsun/",     NULL,
};

static bool starts_with_any(struct span text, const char *const *starts)
{
	for (; *starts; starts++)
		if (span_starts(text, *starts))
			return true;
	return false;
}

static bool is_library_path(struct span path)
{
	for (size_t i = 0; library_folders[i]; i++)
		if (span_has(path, library_folders[i]))
			return true;
	return starts_with_any(path, library_roots);
}

static bool is_library_binary(struct span path)
{
	struct span file = span_base_name(path);

	for (size_t i = 0; runtime_programs[i]; i++)
		if (span_is(file, runtime_programs[i]))
			return true;
	return is_library_path(path) || starts_with_any(file, runtime_files);
}

/*
 * Rust's "<T as core::fmt::Debug>::fmt" belongs to T. A name may also hold its
 * script, as "f (node:fs:12)" does, or be a binary's, as "[libc.so.6]" is.
 */
static bool is_library_name(struct span name)
{
	struct span rest = name;

	if (span_take(&rest, "[") && span_take_last(&rest, "]"))
		return is_library_binary(rest) || is_library_binary(name);
	while (span_take(&rest, "<") || span_take(&rest, "&mut ") ||
	       span_take(&rest, "&"))
		;
	return starts_with_any(rest, library_names) ||
	       span_is(name, "_start") || span_has(name, " node:") ||
	       span_has(name, "(node:") || span_has(name, "<frozen ") ||
	       is_library_path(name);
}

static enum code_kind binary_kind(const struct module *module)
{
	for (size_t i = 1; i < COUNT_OF(code_names); i++)
		if (strcmp(module->code, code_names[i]) == 0)
			return (enum code_kind)i;
	if (module->kind == ADDRESS_KERNEL)
		return CODE_KERNEL;
	if (module->kind == ADDRESS_JIT)
		return CODE_JIT;
	if (!*module->path)
		return *module->source ? CODE_OWN : CODE_UNKNOWN;
	return is_library_binary(span_of(module->path)) ? CODE_LIBRARY
							: CODE_OWN;
}

const char *module_code_name(const struct module *module)
{
	return code_names[binary_kind(module)];
}

bool code_is_waiting(const struct profile *profile, uint32_t frame)
{
	return name_is_waiting(name_unmarked(profile_name(profile, frame)));
}

enum code_kind code_kind(const struct profile *profile, uint32_t frame)
{
	const struct module *module =
		&profile->modules[profile->frames[frame].module];
	struct span name = profile_name(profile, frame);
	enum code_kind kind = binary_kind(module);

	if (code_is_waiting(profile, frame))
		return CODE_WAITING;
	if (kind == CODE_KERNEL || name_mark(name) == 'k')
		return CODE_KERNEL;
	if (is_library_path(span_of(module->source)) ||
	    is_library_name(name_unmarked(name)))
		return CODE_LIBRARY;
	return mark_is_tier(name_mark(name)) ? CODE_JIT : kind;
}

/* A thread's frame, at the root, is nobody's function. */
static bool is_users(enum code_kind kind, bool at_root)
{
	return kind == CODE_OWN || kind == CODE_JIT ||
	       (kind == CODE_UNKNOWN && !at_root);
}

void profile_keep_own(struct profile *profile)
{
	uint8_t *kinds = mem_alloc(profile->frame_count, sizeof *kinds);
	struct tree old;
	uint32_t *to = profile_detach(profile, &old);
	/* By old node: its stack with no library, and if the user is in it. */
	uint32_t *own = mem_alloc(old.node_count, sizeof *own);
	bool *reached = mem_alloc(old.node_count, sizeof *reached);

	for (uint32_t i = 0; i < profile->frame_count; i++)
		kinds[i] = (uint8_t)code_kind(profile, i);
	for (uint32_t i = 1; i < old.node_count; i++) {
		struct node node = old.nodes[i];
		enum code_kind kind = (enum code_kind)kinds[node.frame];

		own[i] = own[node.parent];
		if (kind != CODE_LIBRARY && kind != CODE_KERNEL)
			own[i] = profile_child(profile, own[i], node.frame);
		reached[i] = reached[node.parent] ||
			     is_users(kind, node.parent == PROFILE_ROOT);
		to[i] = reached[i] ? own[i]
				   : profile_child(profile, to[node.parent],
						   node.frame);
	}
	profile_refill(profile, &old, to);
	free(kinds);
	free(own);
	free(reached);
}
