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
z = $(filter-out $(SOURCES)/zlib/gz%,$(wildcard $(SOURCES)/zlib/*.c))
# Or zlib takes macOS for classic Mac OS, and defines fdopen away.
z.flags = -Dfdopen=fdopen
zstd = $(wildcard $(addprefix $(SOURCES)/libzstd/lib/,common/*.c decompress/*.c))
zstd.flags = -DZSTD_DISABLE_ASM -DZSTD_NO_TRACE
# Windows has no <regex.h>. TRE is the one that MSYS2 provides.
tre = $(filter-out %/xmalloc.c %/tre-match-approx.c,$(wildcard $(SOURCES)/tre/lib/*.c))
tre.flags = -DNDEBUG

LIBRARIES = jansson expat iberty z zstd $(if $(filter Windows,$(SYSTEM)),tre)
all: $(LIBRARIES:%=$(TO)/lib/lib%.a)

$(TO)/include/tre-config.h:
	mkdir -p $(@D)/libiberty
	cd $(SOURCES) && cp jansson/src/jansson.h expat/expat/lib/expat*.h zlib/zlib.h \
		zlib/zconf.h libzstd/lib/zstd*.h $(abspath $(@D))
	cd $(SOURCES)/libiberty/include && cp demangle.h libiberty.h ansidecl.h $(abspath $(@D))/libiberty
	$(if $(filter tre,$(LIBRARIES)),cp $(SOURCES)/tre/lib/regex.h $(SOURCES)/tre/lib/tre.h $(@D))
	sed 's/@json_inline@/inline/; s/@json_have_[a-z_]*@/1/' \
		$(SOURCES)/jansson/src/jansson_config.h.in >$(@D)/jansson_config.h
	: >$(@D)/jansson_private_config.h
	printf '#define %s\n' 'BYTEORDER 1234' 'XML_DTD 1' XML_NS 'XML_GE 1' \
		'XML_CONTEXT_BYTES 1024' >$(@D)/expat_config.h
	printf '#define %s\n' HAVE_SYS_TYPES_H 'TRE_REGEX_T_FIELD value' 'TRE_VERSION ""' >$@

define library
$(TO)/lib/lib$1.a: $($1:$(SOURCES)/%.c=$(TO)/obj/%.o)
	@mkdir -p $$(@D)
	$(AR) rcs $$@ $$^
$(TO)/lib/lib$1.a: FLAGS = $($1.flags)
endef
$(foreach name,$(LIBRARIES),$(eval $(call library,$(name))))

$(TO)/obj/%.o: $(SOURCES)/%.c $(TO)/include/tre-config.h
	@mkdir -p $(@D)
	$(CC) -O2 -w -std=gnu11 -I$(TO)/include $(FLAGS) -c -o $@ $<

.DELETE_ON_ERROR:
