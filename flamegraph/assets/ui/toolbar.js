// All that stands above the graph: the heading, the views and the edits.

import { button, html, setPressed } from "../draw/dom.js";
import { formatCount } from "../model/format.js";
import { legendOf } from "./legend.js";
import { SearchBox } from "./searchbox.js";
import { shorten } from "../model/shorten.js";
import { VIEWS, ordersOf } from "../model/state.js";
import { SIDES } from "../model/tree.js";

/** @import { App } from "./app.js" */

const LABELS = {
	"top-down": "Top-down",
	"bottom-up": "Bottom-up",
	function: "Callers and callees",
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
 */
function choice(title, values, choose) {
	const buttons = values.map((value) => button(LABELS[value], {}, () => choose(value)));
	return {
		element: html("div", { class: "pep-choice", role: "group", "aria-label": title, title }, ...buttons),
		show: (/** @type {T} */ chosen) => buttons.forEach((b, i) => setPressed(b, values[i] === chosen)),
	};
}

export class Toolbar {
	/** @param {App} app */
	constructor(app) {
		const { settings, model: { profile } } = app;
		this.app = app;
		this.search = new SearchBox(app);
		this.views = choice("View (1 to 4)", VIEWS, (view) => app.showView(view));
		this.orders = choice("Order (o)", ordersOf(profile), (order) => app.go({ order }, { replace: true }));
		this.widths = choice("Widths (b)", SIDES, (widths) => app.go({ widths }, { replace: true }));
		this.widths.element.hidden = !profile.differential;
		this.reset = button("Reset zoom", { class: "pep-reset", title: "Reset zoom (0)" }, () => app.resetZoom());
		this.summary = html("span");
		this.unseen = html("span", {}, settings.unseen);
		this.legend = html("div", { class: "pep-legend" });
		this.notes = html("div", { class: "pep-notes" });

		const about = html("p", {}, this.summary, this.unseen);
		if (settings.subtitle) about.prepend(html("span", { title: settings.subtitle }, settings.subtitle));
		const help = button("?", { class: "pep-round", "aria-label": "Help", title: "Help (?)" },
			() => app.popups.toggleHelp());
		this.element = html("header", {},
			html("div", { class: "pep-top" },
				html("h1", { title: settings.title }, settings.title), this.search.element, help),
			html("div", { class: "pep-about" }, about, this.legend),
			html("nav", {}, this.views.element, this.orders.element, this.widths.element, this.reset),
			this.notes);
	}

	summarize() {
		const { model } = this.app;
		const [before, after] = SIDES.map((side) => {
			const left = model.tree.total[side][0];
			const all = formatCount(model, model.original[side]);
			return left === model.original[side] ? all : `${formatCount(model, left)} of ${all}`;
		});
		return model.profile.differential ? `${before} before, ${after} after` : after;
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
		const { model: { state }, initial, settings } = this.app;
		this.views.show(state.view);
		this.orders.show(state.view === "function" && state.order === "time" ? "name" : state.order);
		this.orders.element.hidden = state.view === "table";
		this.widths.show(state.widths);
		this.reset.style.visibility = this.app.isZoomed() ? "" : "hidden";
		this.summary.textContent = this.summarize();
		this.unseen.hidden = !settings.unseen || state.edits.length > 0 ||
			state.widths !== initial.widths || state.view !== initial.view ||
			(state.order === "time") !== (initial.order === "time");
		this.legend.replaceChildren(...legendOf(this.app));
		this.notes.replaceChildren(...this.editChips());
		if (settings.warning) this.notes.prepend(html("span", { class: "pep-warning" }, settings.warning));
		this.search.update();
	}
}
