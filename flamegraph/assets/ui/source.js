// The source pane: the lines of the chosen function with their shares, for the
// current span and zoom.

import { stacksWhere } from "../model/activity.js";
import { button, html } from "../draw/dom.js";
import { formatCount, formatPercent, wholeName } from "../model/format.js";
import { Later } from "../draw/later.js";
import { hottestWithSource, listingsOf, weighNodes } from "../model/lines.js";
import { shorten } from "../model/shorten.js";
import { stacksOfSubject } from "./subjects.js";

/** @import { App } from "./app.js" */
/** @import { Listing } from "../model/lines.js" */

/** Lines of context around those that have weight. */
const CONTEXT = 3;

/**
 * How many spaces or tabs all lines that are not blank start with.
 * @param {string[]} texts
 */
function sharedIndent(texts) {
	const indents = texts.flatMap((text) => /^[ \t]*(?=\S)/.exec(text) ?? []);
	let shared = indents[0] ?? "";
	for (const indent of indents) while (!indent.startsWith(shared)) shared = shared.slice(0, -1);
	return shared.length;
}

export class SourcePane {
	/** @param {App} app */
	constructor(app) {
		this.app = app;
		this.later = new Later();
		/** @type {unknown[]} What it was last drawn for. */
		this.drawnFor = [];
		this.heading = html("h2");
		this.lines = html("div", { class: "pep-lines", tabindex: 0, role: "group", "aria-label": "Source" });
		const close = button("\u00d7", { "aria-label": "Close the source", title: "Close (s)" }, () => app.go({ source: false }));
		this.element = html("aside", {}, html("div", { class: "pep-top" }, this.heading, close), this.lines);
	}

	/** Shows the frame in hand, or if that is shown already, closes the pane. */
	toggle() {
		const { app } = this;
		const closes = app.model.state.source && app.subject.frame === app.selected.frame;
		app.select(app.subject, app.subject.graph === undefined || app.showsSelection || app.hovered !== null);
		app.go({ source: !closes });
	}

	update() {
		const { model: { state, shape, selection, side }, selected, stage } = this.app;
		const basis = [state.source, shape, selection, side, selected.frame, state.view, state.zoom, state.callers, stage.graphs];
		this.element.hidden = !state.source;
		if (basis.every((part, i) => part === this.drawnFor[i])) return;
		this.drawnFor = basis;
		if (state.source) this.later.run(() => this.draw());
		else this.later.cancel();
	}

	draw() {
		const { model, selected, stage } = this.app;
		const { profile, shape } = model;
		const zoomed = stage.flames.find(({ zoom }) => zoom > 0);
		const marks = zoomed ? stacksOfSubject(model, zoomed.home()) : stacksWhere(shape, () => true);
		const weights = weighNodes(profile, model.selection.weights()[model.side], marks);
		const fn = profile.frames[selected.frame].id ? profile.fn[selected.frame] : hottestWithSource(profile, weights);
		const listings = listingsOf(profile, weights, fn).filter(({ file, weight }) => file && weight > 0);
		const label = profile.frames[fn]?.label ?? "Source";
		const whole = zoomed ? weights.total[0] : model.whole;

		this.heading.textContent = shorten(label, 56);
		this.heading.title = label;
		this.lines.replaceChildren(...listings.map((listing) => this.tableOf(listing, whole, zoomed ? "zoom" : wholeName(model))));
		if (!listings.length) this.lines.append(html("p", { class: "pep-muted" }, "No source lines are known for this."));
		const hottest = /** @type {HTMLElement | null} */ (this.lines.querySelector(".pep-hottest"));
		this.lines.scrollTop = (hottest?.offsetTop ?? 0) - this.lines.clientHeight / 2;
	}

	/**
	 * @param {Listing} listing
	 * @param {number} whole
	 * @param {string} of What the shares are of.
	 */
	tableOf({ file, lines }, whole, of) {
		const { model } = this.app;
		const texts = model.profile.sources.get(file);
		const hot = [...lines.values()].filter(({ total }) => total > 0);
		const most = hot.reduce((best, { total }) => Math.max(best, total), 0);
		const numbers = new Set(hot.map(({ line }) => line));
		for (const { line } of hot)
			for (let near = line - CONTEXT; near <= line + CONTEXT; near++) if (texts?.has(near)) numbers.add(near);
		const share = (/** @type {number} */ weight) =>
			(weight ? html("td", { title: formatCount(model, weight) }, formatPercent(weight, whole)) : html("td"));
		const listed = [...numbers].map((number) => texts?.get(number) ?? "");
		const indent = sharedIndent(listed);
		// Where some lines are indented with spaces, a tab among them stands for eight.
		const mixed = listed.some((text) => text.startsWith("  "));
		const rows = [...numbers].sort((a, b) => a - b).map((number, i, all) => {
			const { self = 0, total = 0 } = lines.get(number) ?? {};
			const row = html("tr", {}, share(self), share(total), html("td", {}, String(number || "?")), html("td", {}, texts?.get(number)?.slice(indent) ?? ""));
			row.classList.toggle("pep-hottest", total === most);
			row.classList.toggle("pep-skip", i > 0 && all[i - 1] !== number - 1);
			row.style.setProperty("--heat", `${total ? Math.round(6 + (34 * total) / most) : 0}%`);
			return row;
		});
		return html("table", { class: mixed ? "pep-wide-tabs" : "" },
			html("caption", { title: file }, `${file.split(/[\\/]/).slice(-3).join("/")}${texts ? "" : " (text not embedded)"} \u00b7 shares of ${of}`),
			html("tr", {}, html("th", {}, "Self"), html("th", {}, "Total"), html("th"), html("th")), ...rows);
	}
}
