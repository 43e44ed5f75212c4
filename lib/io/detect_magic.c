/* Detects formats by their first bytes: binary ones, XML and Scheme. */
#include "lib/base/cursor.h"
#include "lib/base/mem.h"
#include "lib/io/detect_clues.h"

#define MAGIC(bytes) bytes, sizeof(bytes) - 1
#define NO_PROFILE ", not a profile"
#define UNPACK "; unpack it first"

static const struct {
	const char *bytes;
	size_t len;
	enum format format;
	const char *foreign;
} magics[] = {
	{ MAGIC("PERFILE2"), FORMAT_PERF_DATA, NULL },
	{ MAGIC("2ELIFREP"), FORMAT_PERF_DATA, NULL },
	{ MAGIC("PERFFILE"), FORMAT_PERF_DATA, NULL },
	{ MAGIC("\177ELF"), 0, "an ELF program or library" NO_PROFILE },
	{ MAGIC("\xcf\xfa\xed\xfe"), 0,
	  "a Mach-O program or library" NO_PROFILE },
	{ MAGIC("\xca\xfe\xba\xbe"), 0,
	  "a Mach-O program or a Java class" NO_PROFILE },
	{ MAGIC("MZ\x90\0"), 0, "a Windows program or library" NO_PROFILE },
	{ MAGIC("MZx\0"), 0, "a Windows program or library" NO_PROFILE },
	{ MAGIC("\x89PNG"), 0, "a PNG picture" NO_PROFILE },
	{ MAGIC("\xff\xd8\xff"), 0, "a JPEG picture" NO_PROFILE },
	{ MAGIC("%PDF-"), 0, "a PDF document" NO_PROFILE },
	{ MAGIC("SQLite format 3\0"), 0, "an SQLite database" NO_PROFILE },
	{ MAGIC("PK\3\4"), 0, "a zip archive" UNPACK },
	{ MAGIC("7z\xbc\xaf"), 0, "a 7-Zip archive" UNPACK },
	{ MAGIC("\3757zXZ\0"), 0, "compressed with xz" UNPACK },
	{ MAGIC("BZh91AY&SY"), 0, "compressed with bzip2" UNPACK },
	{ MAGIC("FLR\0\0\1"), FORMAT_JFR, NULL },
	{ MAGIC("FLR\0\0\2"), FORMAT_JFR, NULL },
	{ MAGIC("FLR\0\0\0"), 0,
	  "a Flight Recorder file of Oracle's JDK 7 or 8, in a format that no "
	  "tool here reads" },
};

/* The words 0, 3 (or more), 0: of 32 or 64 bits, in either byte order. */
static bool is_gperftools(struct span head)
{
	static const char zeros[8];

	for (size_t word = 4; word <= 8 && head.len >= 3 * word; word *= 2) {
		const char *second = head.ptr + word;

		if (memcmp(head.ptr, zeros, word) != 0 ||
		    memcmp(second + word, zeros, word) != 0)
			continue;
		if ((second[0] >= 3 && !memcmp(second + 1, zeros, word - 1)) ||
		    (second[word - 1] >= 3 && !memcmp(second, zeros, word - 1)))
			return true;
	}
	return false;
}

/*
 * profile.proto has no magic number. Its first fields must have the wire types
 * of a Profile, and one must be a message that opens with an integer field,
 * whose key is a control character that text does not hold.
 */
static bool is_profile_proto(struct span s)
{
	unsigned fields = 0, messages = 0;
	struct cursor in = { .rest = s };

	while (fields < 4096 && messages < 8) {
		uint64_t key = cursor_varint(&in), value = cursor_varint(&in);
		uint64_t number = key >> 3, wire = key & 7;
		bool nested = number <= 6 || number == 11;

		if (in.failed)
			break;
		if (!number || number > 15 ||
		    (wire != (nested ? 2 : 0) && !(number == 13 && wire == 2)))
			return false;
		fields++;
		if (wire != 2)
			continue;
		if (value && number != 6 &&
		    (span_starts(in.rest, "\x08") ||
		     span_starts(in.rest, "\x10")))
			messages++;
		if (value >= in.rest.len)
			break;
		cursor_bytes(&in, value);
	}
	return fields > 1 && messages;
}

struct detection clues_binary(struct span head)
{
	for (size_t i = 0; i < COUNT_OF(magics); i++)
		if (head.len >= magics[i].len &&
		    !memcmp(head.ptr, magics[i].bytes, magics[i].len))
			return (struct detection){ magics[i].format,
						   magics[i].foreign };
	if (is_gperftools(head) || is_profile_proto(head))
		return (struct detection){ FORMAT_PPROF, NULL };
	if (head.len > 262 && !head.ptr[256] &&
	    span_starts(span_from(head, 257), "ustar"))
		return (struct detection){ 0, "a tar archive" UNPACK };
	return (struct detection){ 0 };
}

static struct detection xml_detection(struct span text)
{
	struct span head = span_head(text, 2048);
	struct detection found = { 0 };

	if (span_has(head, "xmlns:pep=\"urn:pep-profile\""))
		found.format = FORMAT_SVG;
	else if (span_has(head, "<trace-query-result"))
		found.format = FORMAT_XCTRACE;
	else if (span_has(head, "<trace-toc"))
		found.foreign = "xctrace's table of contents; export the "
				"time-profile table with --xpath";
	else if (span_has(head, "<html") || span_has(head, "<!DOCTYPE html"))
		found.foreign = "a web page" NO_PROFILE;
	else if (span_has(head, "<svg"))
		found.foreign = "an SVG from another tool, which does not "
				"keep its stacks; use the recording instead";
	return found;
}

/* "((f g) (h))", after its first parenthesis. A ";" must be between bars. */
static bool is_sample_list(struct span s)
{
	bool quoted = false;

	s = span_trim(s);
	if (!span_starts(s, "(") && !span_is(s, ")"))
		return false;
	for (size_t i = 0; i < s.len && i < 4096; i++) {
		if (s.ptr[i] == '\\')
			i++;
		else if (s.ptr[i] == '|')
			quoted = !quoted;
		else if (s.ptr[i] == ';' && !quoted)
			return false;
	}
	return true;
}

void clues_document(struct clues *clues, struct span text)
{
	if (clues_json(clues, text))
		return;
	if (span_starts(text, "<"))
		clues->certain = xml_detection(text);
	else if (span_take(&text, "(") && is_sample_list(text))
		clues->certain.format = FORMAT_GXPROF;
}
