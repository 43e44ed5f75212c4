// The search field, its switches and its result.

import { button, html, setPressed } from "../draw/dom.js";
import { formatCount, formatPercent } from "../model/format.js";

/** @import { App } from "./app.js" */

export class SearchBox {
	/** @param {App} app */
	constructor(app) {
		this.app = app;
		this.input = html("input", {
			type: "text", placeholder: "Search", "aria-label": "Search", spellcheck: "false", autocomplete: "off",
		});
		this.input.addEventListener("input", () => app.go({ search: this.input.value }, { replace: true }));
		/** @type {(label: string, name: string, key: string, action: () => void) => HTMLButtonElement} */
		const control = (label, name, key, action) =>
			button(label, { "aria-label": name, title: `${name} (${key})` }, action);
		this.matchCase = control("Aa", "Match case", "Alt+C", () => this.toggle("case"));
		this.regex = control(".*", "Regular expression", "Alt+R", () => this.toggle("regex"));
		this.steps = [
			control("\u2039", "Previous match", "Shift+Enter", () => app.stepMatch(-1)),
			control("\u203a", "Next match", "Enter", () => app.stepMatch(1)),
		];
		this.result = html("span", { id: "matched", role: "status" });
		this.element = html("div", { class: "pep-search", role: "search" },
			this.result,
			html("div", { class: "pep-field" }, this.input, this.matchCase, this.regex, ...this.steps));
	}

	/** @param {"case" | "regex"} key */
	toggle(key) {
		this.app.go({ [key]: !this.app.model.state[key] }, { replace: true });
	}

	focus() {
		this.input.focus();
		this.input.select();
	}

	describe() {
		const { model, panes } = this.app;
		const { search, state } = model;
		if (!search) return state.search ? "Not a valid expression" : "";
		if (!search.weight) return "No match";
		const text = `${formatPercent(search.weight, model.whole)} matched`;
		const pane = panes.find(({ zoom }) => zoom.parent) ?? panes.find(({ view }) => view.fn >= 0);
		if (!pane) return text;
		return `${text}, ${formatPercent(search.weightIn(pane.view, pane.zoom), pane.zoom[state.widths])} of zoom`;
	}

	update() {
		const { model } = this.app;
		const { search, state } = model;
		if (this.input.value !== state.search) this.input.value = state.search;
		setPressed(this.matchCase, state.case);
		setPressed(this.regex, state.regex);
		for (const step of this.steps) step.disabled = !search?.weight;
		this.element.classList.toggle("pep-failed", state.search !== "" && !search?.weight);
		this.result.textContent = this.describe();
		this.result.title = search?.weight
			? `${formatCount(model, search.weight)}; matching functions: ${search.functionCount}`
			: "";
	}
}
