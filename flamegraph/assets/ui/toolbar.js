// All that stands above the graph: the heading, the views and the edits.

import { About } from "./about.js";
import { button, html, setPressed } from "../draw/dom.js";
import { SearchBox } from "./searchbox.js";
import { shorten } from "../model/shorten.js";
import { ordersOf, viewsOf } from "../model/state.js";
import { SIDES } from "../model/tree.js";

/** @import { App } from "./app.js" */

const LABELS = {
	"top-down": "Top-down",
	"bottom-up": "Bottom-up",
	function: "Callers",
	table: "Table",
	time: "By time",
	name: "By name",
	width: "Widest first",
	before: "Before",
	after: "After",
};

/**
 * A row of buttons of which one is pressed.
 * @template {keyof typeof LABELS} T
 * @param {string} title
 * @param {T[]} values
 * @param {(value: T) => void} choose
 * @param {Record<string, string>} labels
 */
function choice(title, values, choose, labels = LABELS) {
	const buttons = values.map((value) => button(labels[value], {}, () => choose(value)));
	return {
		element: html("div", { class: "pep-choice", role: "group", "aria-label": title, title }, ...buttons),
		buttons,
		show: (/** @type {T} */ chosen) => buttons.forEach((b, i) => setPressed(b, values[i] === chosen)),
	};
}

export class Toolbar {
	/** @param {App} app */
	constructor(app) {
		const { settings, model: { profile } } = app;
		this.app = app;
		this.search = new SearchBox(app);
		this.about = new About(app);
		const views = viewsOf(profile);
		this.views = choice(`View (1 to ${views.length})`, views, (view) => app.showView(view), { ...LABELS, time: "Time order" });
		// A narrow window hides the second half.
		this.views.buttons[views.indexOf("function")].append(html("span", {}, " and callees"));
		this.orders = choice("Order (o)", ordersOf(profile), (order) => app.go({ order }));
		this.widths = choice("Widths (b)", SIDES, (widths) => app.go({ widths }));
		this.source = button("Source", { class: "pep-toggle", title: "Source (s)" }, () => app.go({ source: !app.model.state.source }));
		this.source.hidden = !profile.sources.size;
		this.reset = button("Reset", { class: "pep-reset", title: "Reset zoom (0)" }, () => app.resetZoom());
		this.reset.append(html("span", {}, " zoom"));
		this.notes = html("div", { class: "pep-notes" });

		const help = button("?", { class: "pep-round", "aria-label": "Help", title: "Help (?)" },
			() => app.popups.toggleHelp());
		this.element = html("header", {},
			html("div", { class: "pep-top" },
				html("h1", { title: settings.title }, settings.title), html("div", { class: "pep-tools" }, this.search.element, help)),
			this.about.element,
			html("nav", {}, this.views.element, this.orders.element, this.widths.element, this.source, this.reset),
			this.notes);
		this.element.addEventListener("mouseenter", () => app.hover(null));
	}

	editChips() {
		const { app } = this;
		const { state: { edits }, profile: { frames, ids } } = app.model;
		const chips = edits.map((edit) => {
			const { label } = frames[ids.get(edit.name) ?? 0];
			const verb = edit.action === "hide" ? "Hidden" : "Dropped";
			return button(`${verb}: ${shorten(label, 36)} \u00d7`, { class: "pep-chip", title: `Restore ${label}` },
				() => app.go({ edits: edits.filter((other) => other !== edit) }));
		});
		return edits.length ? [...chips, button("Undo", { title: "Undo (u)" }, () => app.undo())] : [];
	}

	/** Comes before the panes are measured, since it may change their height. */
	update() {
		const { model: { state, side, flipped, differential, views }, stage } = this.app;
		this.views.show(state.view);
		this.orders.show(views[0]?.order ?? state.order);
		this.orders.element.hidden = !views.length;
		this.widths.show(side);
		this.widths.element.hidden = !differential;
		this.widths.buttons.forEach((element, i) => (element.disabled = flipped && SIDES[i] !== side));
		setPressed(this.source, state.source);
		this.reset.disabled = !stage.isZoomed();
		this.about.update();
		this.notes.replaceChildren(...this.about.notices(), ...this.editChips());
		this.search.update();
	}
}
