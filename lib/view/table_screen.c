#include "lib/view/table.h"

#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/codec/quote.h"
#include "lib/os/os.h"
#include "lib/view/markdown.h"
#include "lib/view/terminal.h"

/* What a comment on a pull request has room for, beside the figures. */
#define MARKDOWN_NAME_WIDTH 72

void screen_init(struct screen *screen, const struct table_options *options)
{
	*screen = (struct screen){ .unicode = terminal_is_utf8() };
	writer_init(&screen->out);
	screen->color = options->color == TABLE_COLOR_AUTO
				? screen->out.terminal && terminal_takes_color()
				: options->color == TABLE_COLOR_ALWAYS;
	if (options->format == TABLE_MARKDOWN) {
		screen->markdown = screen->unicode = true;
		screen->color = false;
	}
	if (options->has_width) {
		screen->width = (size_t)options->width;
	} else if (screen->markdown) {
		screen->width = MARKDOWN_NAME_WIDTH;
	} else if (screen->out.terminal) {
		screen->width = os_columns(OS_STDOUT);
		if (!screen->width)
			screen->width = 80;
	}
}

int screen_close(struct screen *screen)
{
	buf_deinit(&screen->clean);
	buf_deinit(&screen->fitted);
	return writer_close(&screen->out) ? STATUS_OK : STATUS_FAILED;
}

/* Only the basic colours, which a terminal's theme suits to its background. */
void screen_put(struct screen *screen, enum ink ink, struct span text)
{
	static const char *const codes[] = {
		[INK_DIM] = "\033[2m",	 [INK_BOLD] = "\033[1m",
		[INK_HOT] = "\033[31m",	 [INK_WARM] = "\033[33m",
		[INK_COOL] = "\033[36m",
	};
	bool inked = screen->color && ink != INK_PLAIN && text.len;

	if (inked)
		writer_str(&screen->out, codes[ink]);
	writer_add(&screen->out, text);
	if (inked)
		writer_str(&screen->out, "\033[0m");
}

struct span screen_clean(struct screen *screen, struct span text)
{
	screen->clean.len = 0;
	text_clean(&screen->clean, text);
	return buf_span(&screen->clean);
}

static void say_markdown(struct screen *screen, enum ink ink, struct span text)
{
	const char *stars = ink == INK_BOLD ? "**" : "";

	screen->fitted.len = 0;
	buf_str(&screen->fitted, stars);
	markdown_words(&screen->fitted, text, false);
	buf_printf(&screen->fitted, "%s\n\n", stars);
	writer_add(&screen->out, buf_span(&screen->fitted));
}

void screen_say(struct screen *screen, enum ink ink, struct span text)
{
	text = screen_clean(screen, text);
	if (screen->markdown && text.len) {
		say_markdown(screen, ink, text);
		return;
	}
	while (text.len) {
		size_t len = text.len;

		if (screen->width && len > screen->width) {
			len = span_find_last(span_head(text, screen->width + 1),
					     ' ');
			if (len == SPAN_NONE)
				len = span_find_char(text, ' ');
		}
		screen_put(screen, ink, span_head(text, len));
		writer_char(&screen->out, '\n');
		text = span_trim_left(span_from(text, len));
	}
}

void screen_plain(struct screen *screen, const struct profile *profile,
		  uint64_t weight)
{
	screen->fitted.len = 0;
	units_plain(&screen->fitted, weight, profile->decimals);
	writer_add(&screen->out, buf_span(&screen->fitted));
}

void screen_json_unit(struct screen *screen, const struct profile *profile)
{
	writer_str(&screen->out, "\"unit\": ");
	if (profile->unit)
		quote_json(&screen->out, span_of(profile->unit));
	else
		writer_str(&screen->out, "null");
}
