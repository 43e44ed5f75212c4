// The bar under the graph: the numbers and the full name of the frame in hand.

import { ACTIONS } from "./commands.js";
import { button, html } from "../draw/dom.js";
import { formatChange, formatCount, formatPercent } from "../model/format.js";
import { KIND_NAMES } from "./table.js";
import { isWithin } from "../model/view.js";

/** @import { App, Subject } from "./app.js" */
/** @import { Side } from "../model/tree.js" */

/**
 * @param {string} title
 * @param {string} value
 * @param {string} note
 */
function figure(title, value, note) {
	return html("div", { class: "pep-figure" },
		html("div", {}, html("span", {}, `${title} `), html("b", {}, value)),
		" ",
		html("span", {}, note));
}

export class Details {
	/** @param {App} app */
	constructor(app) {
		this.app = app;
		this.figures = html("div", { class: "pep-figures" });
		this.name = html("span", { class: "pep-name" });
		this.kind = html("small");
		this.notice = html("span", { class: "pep-notice", role: "status" });
		this.buttons = ACTIONS.map(({ label, key, hint, run }) =>
			button(label, { title: `${hint} (${key})` }, () => app.withSubject(run)));
		this.element = html("footer", {},
			this.figures,
			html("div", { class: "pep-subject" },
				html("p", { id: "details", "aria-live": "polite" },
					html("span", { class: "pep-muted" }, `${app.settings.nameType} `), this.name, this.kind),
				html("div", { class: "pep-actions" }, this.notice, ...this.buttons)));
	}

	/** @param {Subject} subject */
	figuresOf({ frame, pane, box }) {
		const { model } = this.app;
		const side = model.state.widths;
		const { functions, frames } = model.tree;
		const { fn } = frames[frame];
		/** @type {Record<"total" | "self", (side: Side) => number>} */
		const weigh = pane && box
			? { total: (of) => box[of], self: (of) => pane.view.self(box, of) }
			: { total: (of) => functions.total[of][fn], self: (of) => functions.self[of][fn] };
		const zoomed = pane && box && (pane.zoom.parent || pane.view.fn >= 0) && isWithin(box, pane.zoom);
		/** @type {(title: string, weight: number) => HTMLElement} */
		const amount = (title, weight) => figure(title, formatCount(model, weight),
			`${formatPercent(weight, model.whole)} of all` +
			(zoomed ? `, ${formatPercent(weight, pane.zoom[side])} of zoom` : ""));

		const figures = [amount("Total", weigh.total(side)), amount("Self", weigh.self(side))];
		if (model.profile.differential) {
			const key = model.settings.colorBy === "self-change" ? "self" : "total";
			const { before, after } = pane && box
				? model.counts(pane.view, box)
				: { before: weigh[key]("before"), after: weigh[key]("after") };
			figures.push(figure(`Change in ${key}`, formatChange(model, before, after, "count"),
				`before ${formatCount(model, before)}, after ${formatCount(model, after)}`));
		}
		if (box && frames[frame].id)
			figures.push(figure("From all callers", formatPercent(functions.total[side][fn], model.whole),
				`${formatPercent(functions.self[side][fn], model.whole)} self`));
		return figures;
	}

	/** @param {Subject} subject */
	show(subject) {
		const { id, label, kind } = this.app.model.profile.frames[subject.frame];
		this.figures.replaceChildren(...this.figuresOf(subject));
		// Setting the same text again would undo a selection made for copying.
		if (this.name.textContent !== label) this.name.textContent = label;
		this.kind.textContent = KIND_NAMES[kind] ?? (kind && `_[${kind}]`);
		this.notice.textContent = "";
		for (const element of this.buttons) element.disabled = !id;
	}

	/** @param {number} frame */
	async copy(frame) {
		try {
			await navigator.clipboard.writeText(this.app.model.profile.frames[frame].label);
			this.notice.textContent = "Copied";
		} catch {
			// A page that came over plain HTTP has no clipboard.
			window.getSelection()?.selectAllChildren(this.name);
			this.notice.textContent = "Press Ctrl+C";
		}
	}
}
