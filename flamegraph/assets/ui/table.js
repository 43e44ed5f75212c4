// The table of the hottest functions.

import { cssColor } from "../draw/colors.js";
import { button, html } from "../draw/dom.js";
import { formatChange, formatCount, formatPercent } from "../model/format.js";

/** @import { App } from "./app.js" */

/**
 * @typedef {object} Column
 * @property {string} key Its name in the URL.
 * @property {string} title
 * @property {(fn: number) => number} value The largest comes first.
 * @property {(fn: number) => HTMLElement} cell
 */

const PAGE_ROWS = 40;
/** In pixels, from table.css and app.css. */
const FONT_SIZE = 13;
const NAME_MARGINS = 48;
const TAG_WIDTH = 56;

/** @type {Record<string, string>} */
export const KIND_NAMES = { k: "kernel", i: "inlined", j: "JIT", w: "waker" };

export class Table {
	/** @param {App} app */
	constructor(app) {
		this.app = app;
		this.shown = PAGE_ROWS;
		/** @type {Map<number, HTMLElement>} By function, from the top. */
		this.rows = new Map();
		this.element = html("div", { class: "pep-table", tabindex: 0 });
		this.element.addEventListener("mouseleave", () => app.hover(null));
	}

	/**
	 * @param {"self" | "total"} key
	 * @param {string} title
	 * @returns {Column[]}
	 */
	columnsOf(key, title) {
		const { model } = this.app;
		const weights = model.tree.functions[key];
		const value = (/** @type {number} */ fn) => weights[model.state.widths][fn];
		const change = (/** @type {number} */ fn) => weights.after[fn] - weights.before[fn];
		/** @param {number} fn */
		const cell = (fn) => {
			const bar = html("i");
			bar.style.width = `${(100 * value(fn)) / (model.whole || 1)}%`;
			return html("td", { class: "pep-amount" },
				html("span", {}, formatCount(model, value(fn))),
				html("b", {}, formatPercent(value(fn), model.whole)),
				html("span", { class: "pep-bar" }, bar));
		};
		if (!model.profile.differential) return [{ key, title, value, cell }];
		return [{ key, title, value, cell }, {
			key: `${key}-change`,
			title: "Change",
			value: (fn) => (model.settings.negate ? -change(fn) : change(fn)),
			cell: (fn) => html("td", {
				class: "pep-change",
				title: `before ${formatCount(model, weights.before[fn])}, after ${formatCount(model, weights.after[fn])}`,
			}, formatChange(model, weights.before[fn], weights.after[fn], "count")),
		}];
	}

	/** @returns {Column} */
	nameColumn() {
		const { colors, model, settings } = this.app;
		/** @param {number} fn */
		const cell = (fn) => {
			const { label, kind } = model.profile.frames[fn];
			const element = html("td", { title: label }, html("span"));
			if (kind === "k" || kind === "w") element.append(html("small", {}, KIND_NAMES[kind]));
			if (settings.colorBy !== "name") return element;
			const swatch = html("i", { class: "pep-swatch" });
			swatch.style.background = cssColor(colors.ofFrame(fn, false));
			element.prepend(swatch);
			return element;
		};
		return { key: "name", title: "Function", value: (fn) => -fn, cell };
	}

	/** The functions that have weight and pass the search. */
	functions() {
		const { tree: { frames, functions: { total } }, search } = this.app.model;
		const found = [];
		for (let fn = 0; fn < frames.length - 1; fn++)
			if (total.before[fn] + total.after[fn] > 0 && (!search || search.matches[fn])) found.push(fn);
		return found;
	}

	/**
	 * @param {Column} column
	 * @param {number} direction 1 or -1 if the rows are in its order, else 0.
	 */
	headingOf({ key, title }, direction) {
		const sort = () => {
			this.app.go({ sort: direction > 0 ? `-${key}` : key }, { replace: true });
			/** @type {HTMLElement | null} */ (this.element.querySelector("[aria-sort] button"))?.focus();
		};
		const heading = html("th", { class: `pep-by-${key}` }, button(title, {}, sort));
		if (direction)
			heading.setAttribute("aria-sort", direction > 0 === (key === "name") ? "ascending" : "descending");
		return heading;
	}

	/**
	 * @param {number} fn
	 * @param {Column[]} columns
	 */
	rowOf(fn, columns) {
		const { app } = this;
		const row = html("tr", {}, ...columns.map((column) => column.cell(fn)));
		row.addEventListener("mousemove", () => app.hover({ frame: fn }));
		row.addEventListener("click", () => app.showFunction(fn));
		row.addEventListener("contextmenu", (event) => app.popups.openMenu(event, { frame: fn }));
		return row;
	}

	draw() {
		const { sort } = this.app.model.state;
		const columns = [...this.columnsOf("self", "Self"), ...this.columnsOf("total", "Total"), this.nameColumn()];
		const sorted = columns.find(({ key }) => key === sort.replace(/^-/, "")) ?? columns[0];
		const direction = sort.startsWith("-") ? -1 : 1;
		const total = this.app.model.tree.functions.total[this.app.model.state.widths];
		const functions = this.functions().sort((a, b) =>
			(sorted.value(b) - sorted.value(a)) * direction || total[b] - total[a] || a - b);

		this.rows = new Map(functions.slice(0, this.shown).map((fn) => [fn, this.rowOf(fn, columns)]));
		const headings = columns.map((column) => this.headingOf(column, column === sorted ? direction : 0));
		this.element.replaceChildren(html("table", {},
			html("thead", {}, html("tr", {}, ...headings)),
			html("tbody", {}, ...this.rows.values())));
		this.fitNames();
		const left = functions.length - this.shown;
		if (left > 0)
			this.element.append(button(`Show more (${left.toLocaleString("en-US")} left)`, {}, () => this.showMore()));
		this.outline();
	}

	/** The names get the room that the numbers have left. */
	fitNames() {
		const { labels, model, settings } = this.app;
		const column = this.element.querySelector(".pep-by-name")?.clientWidth ?? 0;
		for (const [fn, row] of this.rows) {
			const { label, kind } = model.profile.frames[fn];
			const room = Math.max(column - NAME_MARGINS - (kind === "k" || kind === "w" ? TAG_WIDTH : 0), 60);
			const name = row.querySelector("td:last-child span");
			if (name) name.textContent = labels.label(label, (room * settings.fontSize) / FONT_SIZE);
		}
	}

	showMore() {
		this.shown *= 3;
		this.draw();
		this.element.focus({ preventScroll: true });
	}

	outline() {
		const { selected, showsSelection } = this.app;
		for (const [fn, row] of this.rows) row.classList.toggle("pep-current", showsSelection && fn === selected?.frame);
	}

	/** @param {1 | -1} direction */
	step(direction) {
		const functions = [...this.rows.keys()];
		const at = this.app.showsSelection ? functions.indexOf(this.app.selected?.frame ?? -1) : -1;
		const fn = functions[Math.max(at + direction, 0)];
		if (fn === undefined) return;
		this.app.select({ frame: fn }, true);
		this.rows.get(fn)?.scrollIntoView({ block: "nearest" });
	}
}
