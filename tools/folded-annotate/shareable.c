#include "shareable.h"

#include "lib/os/output/output.h"

/* Of programming languages only: no shell script, setting or data. */
static const char extensions[] =
	" C H S adb ads asm c c++ cc cjs cl clj cljc cljs cpp cppm cr cs cts "
	"cu "
	"cuh cxx d dart def erl ex exs f f03 f08 f90 f95 F F90 for fs go "
	"groovy "
	"h h++ hh hpp hs hsc hxx inc inl ipp ispc ixx java jl js jsx kt l lhs "
	"lisp lua m mjs ml mll mly mm mts nim odin pas pep php pl pm pxd pxi "
	"py "
	"pyx r R rb rkt rs s scala scm ss svelte swift tcc tpp ts tsx v vala "
	"vue y yy zig ";

/* Hidden folders that hold published packages. */
static const char packages[] =
	" .cargo .conan2 .nvm .pnpm .pyenv .rustup .venv ";

static bool is_listed(const char *list, struct span word)
{
	struct span rest = span_of(list), listed;

	while (span_take_word(&rest, &listed))
		if (span_equal(listed, word))
			return true;
	return false;
}

/* The headers of C++'s library have no extension. */
static bool is_code(struct span path)
{
	struct span name = span_base_name(path);
	size_t dot = span_find_last(name, '.');

	return dot == SPAN_NONE
		       ? span_has(path, "/include/c++/")
		       : is_listed(extensions, span_from(name, dot + 1));
}

static bool has_hidden_name(struct span path)
{
	while (path.len) {
		struct span name = span_base_name(path);

		if (span_starts(name, ".") && !is_listed(packages, name))
			return true;
		path.len -= name.len + (name.len < path.len);
	}
	return false;
}

/* Shortens *below to what follows `folder` in `path`, if that is shorter. */
static void cut_folder(struct span *below, struct span path, struct span folder)
{
	struct buf inside = { 0 }, real = { 0 };

	buf_add(&inside, folder);
	buf_str(&inside, "/x");
	if (path_resolve(&real, buf_string(&inside))) {
		real.len -= span_base_name(buf_span(&real)).len;
		if (span_take(&path, buf_string(&real)) &&
		    path.len < below->len)
			*below = path;
	}
	buf_deinit(&inside);
	buf_deinit(&real);
}

const char *shareable_refusal(struct buf *real, const char *path,
			      const struct source_options *options)
{
	struct span below;

	if (!path_resolve(real, path)) {
		real->len = 0;
		buf_str(real, path);
		return "its links cannot be followed";
	}
	below = buf_span(real);
	if (!is_code(below))
		return "its name is not that of source code";
	cut_folder(&below, buf_span(real), SPAN("."));
	for (size_t i = 0; i < options->dirs.len; i++)
		cut_folder(&below, buf_span(real),
			   span_of(options->dirs.at[i]));
	for (size_t i = 0; i < options->prefixes.len; i++)
		cut_folder(&below, buf_span(real),
			   span_of(strchr(options->prefixes.at[i], '=') + 1));
	if (has_hidden_name(below))
		return "it is hidden, or in a hidden folder that is not a "
		       "--source-dir";
	return NULL;
}
