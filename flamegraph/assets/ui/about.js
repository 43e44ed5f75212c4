// What the file says of itself: the totals, how it was recorded, the legend, and
// notices of all that changes how the graph must be read.

import { button, html } from "../draw/dom.js";
import { formatCount, formatPercent } from "../model/format.js";
import { legendOf } from "./legend.js";
import { shorten } from "../model/shorten.js";
import { otherSide } from "../model/tree.js";

/** @import { App } from "./app.js" */
/** @import { Side } from "../model/tree.js" */

const SHOWN_WARNINGS = 2;

/** @param {string} count Such as "1.5 ms". */
function unitOf(count) {
	return count.replace(/^[\d,.]+/, "");
}

export class About {
	/** @param {App} app */
	constructor(app) {
		const { subtitle, facts } = app.settings;
		this.app = app;
		this.summary = html("span");
		this.unseen = html("span", { class: "pep-unseen" });
		this.legend = html("div", { class: "pep-legend" });
		const line = html("p", { title: facts.join(" \u00b7 ") }, this.summary, ...facts.map((fact) => html("span", {}, fact)));
		if (subtitle) line.prepend(html("span", { title: subtitle }, subtitle));
		if (facts.length) line.addEventListener("click", () => app.popups.showFacts());
		this.element = html("div", { class: "pep-about" }, line, this.unseen, this.legend);
	}

	summarize() {
		const { model, settings: { weightType } } = this.app;
		const describe = (/** @type {Side} */ side) => {
			const [left, all] = [model.kept(side), model.original[side]].map((weight) => formatCount(model, weight));
			// A unit that both have is said once: "147 of 1,625 samples".
			const part = unitOf(left) === unitOf(all) ? left.slice(0, left.length - unitOf(left).length) : left;
			return (model.kept(side) === model.original[side] || model.selection.compares ? left : `${part} of ${all}`) + (weightType && ` ${weightType}`);
		};
		return model.differential ? `${describe("before")} before, ${describe("after")} after` : describe("after");
	}

	/** The weight of a differential graph that has no box on this side. */
	unseenText() {
		const { model } = this.app;
		const [view] = model.views;
		const weight = model.differential && view ? view.unseen() : 0;
		if (!weight) return "";
		const other = otherSide(model.side);
		return `Not drawn: ${formatPercent(weight, model.kept(other))} of ${other}, in ${view.sources ? "stacks" : "frames"} that ` +
			(other === "before" ? "vanished" : "are new");
	}

	/** What a link or a choice asks for and the graph cannot show. */
	lackText() {
		const { model, stage: { missing } } = this.app;
		const { state, profile, views: [view] } = model;
		const quoted = (/** @type {string} */ name) => `\u201c${shorten(name, 60)}\u201d`;
		if (state.view === "function" && state.function && model.functionOf(state.function) < 0)
			return `This graph has no function ${quoted(state.function)}; this is its hottest.`;
		if (view?.fn >= 0 && model.differential && view.weight(0) && !view[otherSide(model.side)][0])
			return `${quoted(profile.frames[view.fn].label)} ran only ${model.side}.`;
		if (model.selection.hasSpan && !model.chart && !model.whole) return "No sample falls in this span.";
		if (view?.fn >= 0 && !view.weight(0)) return `${quoted(profile.frames[view.fn].label)} is in none of these stacks.`;
		if (missing && !profile.ids.has(missing)) return `This graph has no function ${quoted(missing)}.`;
		const dropped = state.edits.some(({ name }) => name === missing);
		return missing && !dropped ? `The zoom stops short: ${quoted(missing)} has no weight there.` : "";
	}

	notices() {
		const { settings: { warnings }, popups } = this.app;
		const shown = warnings.length > SHOWN_WARNINGS + 1
			? [...warnings.slice(0, SHOWN_WARNINGS), `${warnings.length - SHOWN_WARNINGS} more warnings`]
			: warnings;
		const lack = this.lackText();
		return [
			...shown.map((text) => button(text, { class: "pep-warning", title: text }, () => popups.showFacts())),
			...(lack ? [html("span", { class: "pep-lack", role: "status" }, lack)] : []),
		];
	}

	update() {
		this.summary.textContent = this.summarize();
		this.unseen.textContent = this.unseenText();
		this.legend.replaceChildren(...legendOf(this.app));
	}
}
