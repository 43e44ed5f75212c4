// The search field, its switches and its result.

import { button, html, setPressed } from "../draw/dom.js";
import { formatCount, formatPercent } from "../model/format.js";
import { otherSide } from "../model/tree.js";

/** @import { App } from "./app.js" */

export class SearchBox {
	/** @param {App} app */
	constructor(app) {
		this.app = app;
		this.input = html("input", {
			type: "text", placeholder: "Search", "aria-label": "Search", spellcheck: "false", autocomplete: "off",
		});
		this.input.addEventListener("input", () => app.go({ search: this.input.value }));
		/** @type {(label: string, name: string, key: string, action: () => void) => HTMLButtonElement} */
		const control = (label, name, key, action) =>
			button(label, { "aria-label": name, title: `${name} (${key})` }, action);
		this.matchCase = control("Aa", "Match case", "Alt+C", () => this.toggle("case"));
		this.regex = control(".*", "Regular expression", "Alt+R", () => this.toggle("regex"));
		this.steps = [
			control("\u2039", "Previous match", "Shift+Enter", () => app.matches.step(-1)),
			control("\u203a", "Next match", "Enter", () => app.matches.step(1)),
		];
		this.result = html("span", { id: "matched", role: "status" });
		this.position = html("span", { class: "pep-position", role: "status" });
		this.element = html("div", { class: "pep-search", role: "search" },
			this.result,
			this.position,
			html("div", { class: "pep-field" }, this.input, this.matchCase, this.regex, ...this.steps));
	}

	/** @param {"case" | "regex"} key */
	toggle(key) {
		this.app.go({ [key]: !this.app.model.state[key] });
	}

	focus() {
		this.input.focus();
		this.input.select();
	}

	describe() {
		const { model, stage, matches } = this.app;
		const { found, state, side, chart } = model;
		if (!found) return state.search ? "Not a valid expression" : "";
		const weight = found.weight(side);
		const other = otherSide(side);
		if (!weight && found.weight(other)) return `Only ${other}: ${formatPercent(found.weight(other), model.kept(other))} matched`;
		if (!weight && !(chart && matches.position))
			return model.selection.hasSpan ? "No match in this span" : model.selection.hasThreads ? "No match in these threads" : "No match";
		const only = model.differential && !found.weight(other) ? `Only ${side}: ` : "";
		const flame = stage.flames.find(({ zoom }) => zoom > 0) ?? stage.flames.find(({ view }) => view.fn >= 0);
		const zoomed = flame ? `, ${formatPercent(found.weightIn(flame.view, flame.zoom), flame.view.weight(flame.zoom))} of zoom` : "";
		return `${only}${formatPercent(weight, model.whole)} matched${zoomed}`;
	}

	update() {
		const { model, matches } = this.app;
		const { found, state, side, chart } = model;
		const weight = found?.weight(side) ?? 0;
		const any = weight + (found?.weight(otherSide(side)) ?? 0) > 0;
		if (this.input.value !== state.search) this.input.value = state.search;
		setPressed(this.matchCase, state.case);
		setPressed(this.regex, state.regex);
		// The time order view steps to matches outside its span too.
		for (const step of this.steps) step.disabled = !(any || (chart && found));
		this.element.classList.toggle("pep-failed", state.search !== "" && !any);
		this.position.textContent = matches.position;
		this.result.textContent = this.describe();
		this.result.title = weight ? formatCount(model, weight) : "";
	}
}
