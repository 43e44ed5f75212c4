# Builds the parts of our libraries that we call, for another system: from
# $(SOURCES) into $(TO)/include and $(TO)/lib, with $(CC) and $(AR). Their own
# configure scripts do not know `zig cc`, and would take longer than the build.

jansson = $(wildcard $(SOURCES)/jansson/src/*.c)
jansson.flags = -DHAVE_STDINT_H -DHAVE_UNISTD_H -DHAVE_ATOMIC_BUILTINS
expat = $(addprefix $(SOURCES)/expat/expat/lib/,xmlparse.c xmlrole.c xmltok.c)
expat.flags = -DXML_STATIC -DXML_POOR_ENTROPY
iberty = $(addprefix $(SOURCES)/libiberty/libiberty/,cplus-dem.c cp-demangle.c \
	rust-demangle.c d-demangle.c safe-ctype.c xexit.c xmalloc.c xstrdup.c)
iberty.flags = -I$(SOURCES)/libiberty/include -DHAVE_STDLIB_H -DHAVE_STRING_H \
	-DHAVE_LIMITS_H
z = $(wildcard $(SOURCES)/zlib/*.c)
# Or zlib takes macOS for classic Mac OS, and defines fdopen away.
z.flags = -Dfdopen=fdopen -DHAVE_UNISTD_H
zstd = $(wildcard $(addprefix $(SOURCES)/libzstd/lib/,common/*.c compress/*.c decompress/*.c))
zstd.flags = -DZSTD_DISABLE_ASM -DZSTD_NO_TRACE
pcre2-8 = $(patsubst %,$(SOURCES)/pcre2/src/pcre2_%.c,auto_possess compile context \
	error extuni find_bracket match match_data newline ord2utf pattern_info \
	script_run string_utils study tables ucd valid_utf xclass chartables)
pcre2-8.flags = -DHAVE_CONFIG_H -DHAVE_MEMMOVE -DPCRE2_CODE_UNIT_WIDTH=8 -DPCRE2_STATIC
utf8proc = $(SOURCES)/utf8proc/utf8proc.c
utf8proc.flags = -DUTF8PROC_STATIC

LIBRARIES = jansson expat iberty z zstd pcre2-8 utf8proc
all: $(LIBRARIES:%=$(TO)/lib/lib%.a) $(if $(filter Darwin,$(SYSTEM)),$(TO)/lib/libiconv.tbd)

# Every macOS has this library, but zig lacks the text stub that links to it.
$(TO)/lib/libiconv.tbd:
	@mkdir -p $(@D)
	printf '%s\n' '--- !tapi-tbd' 'tbd-version: 4' 'targets: [ x86_64-macos, arm64-macos ]' \
		"install-name: '/usr/lib/libiconv.2.dylib'" 'current-version: 7' 'compatibility-version: 7' \
		'exports:' '  - targets: [ x86_64-macos, arm64-macos ]' \
		'    symbols: [ _iconv, _iconv_close, _iconv_open ]' '...' >$@

$(SOURCES)/pcre2/src/pcre2_chartables.c:
	cp $@.dist $@

$(TO)/include/expat_config.h:
	mkdir -p $(@D)/libiberty
	cd $(SOURCES) && cp jansson/src/jansson.h expat/expat/lib/expat*.h zlib/zlib.h \
		zlib/zconf.h libzstd/lib/zstd*.h utf8proc/utf8proc.h $(abspath $(@D))
	cd $(SOURCES)/libiberty/include && cp demangle.h libiberty.h ansidecl.h $(abspath $(@D))/libiberty
	cp $(SOURCES)/pcre2/src/pcre2.h.generic $(@D)/pcre2.h
	cp $(SOURCES)/pcre2/src/config.h.generic $(@D)/config.h
	sed 's/@json_inline@/inline/; s/@json_have_[a-z_]*@/1/' \
		$(SOURCES)/jansson/src/jansson_config.h.in >$(@D)/jansson_config.h
	: >$(@D)/jansson_private_config.h
	printf '#define %s\n' 'BYTEORDER 1234' 'XML_DTD 1' XML_NS 'XML_GE 1' \
		'XML_CONTEXT_BYTES 1024' >$@

define library
$(TO)/lib/lib$1.a: $($1:$(SOURCES)/%.c=$(TO)/obj/%.o)
	@mkdir -p $$(@D)
	$(AR) rcs $$@ $$^
$(TO)/lib/lib$1.a: FLAGS = $($1.flags)
endef
$(foreach name,$(LIBRARIES),$(eval $(call library,$(name))))

$(TO)/obj/%.o: $(SOURCES)/%.c $(TO)/include/expat_config.h
	@mkdir -p $(@D)
	$(CC) -O2 -w -std=gnu11 -I$(TO)/include $(FLAGS) -c -o $@ $<

.DELETE_ON_ERROR:
