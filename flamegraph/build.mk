# Embeds the viewer as arrays of bytes, with no program but sed and od.

ASSETS = flamegraph/assets
ASSETS_OUT = $(BUILD)/gen/flamegraph
# The modules become one script, so their top-level names must differ. As it
# loads, a module may use only those before it: boxes.js comes before view.js,
# which extends it, and main.js, which starts the viewer, comes last.
VIEWER_MODULES = $(sort $(filter-out %/main.js,$(wildcard $(ASSETS)/*/*.js))) \
	$(ASSETS)/ui/main.js
# The rules for small windows override the others, so they come last.
VIEWER_STYLES = $(sort $(filter-out %/page.css %/scroller.css %/sizes.css,$(wildcard $(ASSETS)/style/*.css))) \
	$(ASSETS)/style/sizes.css
# Every SVG carries a copy, so comments and indentation stay behind.
ASSETS_STRIP = sed -e 's/^[[:space:]]*//' -e '/^\/\//d' -e '/^\/\*.*\*\/$$/d' \
	-e '/^\/\*\*$$/,/^\*\/$$/d' -e '/^\/\*$$/,/^\*\/$$/d' -e '/^$$/d'

$(ASSETS_OUT)/viewer.js: $(VIEWER_MODULES) flamegraph/build.mk
	$(call step,GEN) echo '(() => { "use strict";' >$@
	@$(ASSETS_STRIP) -e '/^import .*;$$/d' -e 's/^export //' $(VIEWER_MODULES) >>$@
	@echo '})();' >>$@

$(ASSETS_OUT)/viewer.css: $(VIEWER_STYLES) flamegraph/build.mk
	$(call step,GEN) $(ASSETS_STRIP) $(VIEWER_STYLES) >$@

$(ASSETS_OUT)/page.css $(ASSETS_OUT)/scroller.css: $(ASSETS_OUT)/%: $(ASSETS)/style/% flamegraph/build.mk
	$(call step,GEN) $(ASSETS_STRIP) $< >$@

ASSETS_EMBEDDED = $(addprefix $(ASSETS_OUT)/,page.css scroller.css viewer.css viewer.js)

$(ASSETS_EMBEDDED:%=%.inc): %.inc: %
	@od -An -v -tu1 $< >$@.tmp
	@sed 's/[0-9][0-9]*/&,/g' $@.tmp >$@
	@rm $@.tmp

$(call objects,flamegraph/svg/page.c): $(ASSETS_EMBEDDED:%=%.inc)
