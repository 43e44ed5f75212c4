// The bar under the graph: the numbers and the full name of the frame in hand.

import { ACTIONS } from "./commands.js";
import { button, html } from "../draw/dom.js";
import { Flame } from "../draw/flame.js";
import { formatChange, formatCount, formatDuration, formatPercent, formatSpan, wholeName } from "../model/format.js";
import { placesByFrame } from "../model/lines.js";
import { KIND_NAMES } from "./table.js";
import { once } from "../model/tree.js";

/** @import { App, Subject } from "./app.js" */
/** @import { Weights } from "../model/tree.js" */

/** @param {string} path */
function baseName(path) {
	return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
}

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
		this.place = html("span", { class: "pep-place" });
		this.places = once(() => placesByFrame(app.model.profile));
		this.notice = html("span", { class: "pep-notice", role: "status" });
		this.buttons = ACTIONS.map(({ label, key, hint, run }) =>
			button(label, { title: `${hint} (${key})` }, () => app.withSubject(run)));
		// A tiny window shows the graph alone, and the controls in its place on request.
		const controls = button(app.settings.warnings.length ? "\u26a0 More" : "More", { class: "pep-unfold" }, () => {
			controls.setAttribute("aria-expanded", String(app.element.classList.toggle("pep-unfolded")));
			app.resize();
		});
		this.element = html("footer", {},
			this.figures,
			html("div", { class: "pep-subject" },
				html("p", { id: "details", "aria-live": "polite" },
					html("span", { class: "pep-muted" }, `${app.settings.nameType} `), this.name, this.kind, this.place),
				html("div", { class: "pep-actions" }, this.notice, ...this.buttons)),
			controls);
	}

	/** @param {Subject} subject */
	weigh(subject) {
		if (subject.graph) return subject.graph.weigh(subject);
		const { model } = this.app;
		const { self, total } = model.tree.functions();
		const fn = model.profile.fn[subject.frame];
		const pick = (/** @type {Weights} */ { before, after }) => ({ before: before[fn], after: after[fn] });
		return { total: pick(total), self: pick(self), waiting: 0, zoom: 0 };
	}

	/**
	 * @param {"self" | "total"} key
	 * @param {{ before: number, after: number }} counts
	 */
	changeFigures(key, counts) {
		const { model } = this.app;
		const { before, after } = counts;
		const only = before === after ? "" : !after ? "only before: " : !before ? "only after: " : "";
		const noise = before !== after && model.strengthOf(counts) === 0 ? ", within noise" : "";
		return [
			figure(`Change in ${key}`, formatChange(model, counts, "own"),
				only ? only + formatCount(model, before + after) : `before ${formatCount(model, before)}, after ${formatCount(model, after)}`),
			figure("Difference", formatChange(model, counts, "count"), formatChange(model, counts, "whole") + noise),
		];
	}

	/** @param {Subject} subject */
	figuresOf(subject) {
		const { model } = this.app;
		const { frame, graph, box, call } = subject;
		const { side, whole, profile } = model;
		const sums = this.weigh(subject);
		/** @type {(title: string, weight: number) => HTMLElement} */
		const amount = (title, weight) => figure(title, formatCount(model, weight),
			`${formatPercent(weight, whole)} of ${wholeName(model)}${sums.zoom ? `, ${formatPercent(weight, sums.zoom)} of zoom` : ""}`);

		const figures = [amount("Total", sums.total[side]), amount("Self", sums.self[side])];
		if (model.differential) {
			const key = model.colorBy === "self-change" ? "self" : "total";
			figures.push(...this.changeFigures(key, graph instanceof Flame ? model.counts(graph.view, box ?? 0) : sums[key]));
		}
		if (sums.waiting) figures.push(figure("Waiting", formatCount(model, sums.waiting), `${formatPercent(sums.waiting, sums.total[side])} of its total`));
		if (call && model.chart) {
			const span = model.chart.spanOf(call);
			figures.push(figure("Lasted", formatDuration(span.to - span.from), formatSpan(span)));
		} else if (graph && profile.frames[frame].id) {
			const { total, self } = model.tree.functions();
			figures.push(figure("From all callers", formatPercent(total[side][profile.fn[frame]], whole),
				`${formatPercent(self[side][profile.fn[frame]], whole)} self`));
		}
		return figures;
	}

	/**
	 * A frame's module, and its file with the hottest line.
	 * @param {number} frame
	 */
	showPlace(frame) {
		const places = this.places().get(frame) ?? [];
		const describe = (/** @type {(path: string) => string} */ form) => places.map(({ module, file, line }) =>
			[form(module), form(file) + (file && line ? `:${line}` : "")].filter(Boolean).join(" \u00b7 "));
		this.place.textContent = (describe(baseName)[0] ?? "") + (places.length > 1 ? ` and ${places.length - 1} more` : "");
		this.place.title = describe((path) => path).join("\n");
	}

	/** @param {Subject} subject */
	show(subject) {
		const { id, label, kind } = this.app.model.profile.frames[subject.frame];
		this.figures.replaceChildren(...this.figuresOf(subject));
		this.figures.classList.toggle("pep-changed", this.app.model.differential);
		// Setting the same text again would undo a selection made for copying.
		if (this.name.textContent !== label) this.name.textContent = label;
		this.kind.textContent = KIND_NAMES[kind] ?? (kind && `_[${kind}]`);
		this.showPlace(subject.frame);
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
