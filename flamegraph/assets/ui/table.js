// The table of the hottest functions.

import { cssColor } from "../draw/colors.js";
import { button, html } from "../draw/dom.js";
import { formatChange, formatCount, formatPercent } from "../model/format.js";
import { Labels } from "../draw/labels.js";
import { Rows } from "../draw/rows.js";

/** @import { App } from "./app.js" */

/**
 * @typedef {object} Column
 * @property {string} key Its name in the URL.
 * @property {string} title
 * @property {(fn: number) => number} value The largest comes first.
 * @property {(fn: number) => HTMLElement} cell
 */

/** In pixels, from table.css and app.css. */
const FONT_SIZE = 13;
const ROW_HEIGHTS = { row: 24, heading: 28 };
const NAME_MARGINS = 48;
const TAG_WIDTH = 56;
/** By step: the width of the numbers before it, in a plain table and in a differential one. */
const LEAN_STEPS = [[560, 1000], [450, 890], [200, 640]];
/** The numbers get leaner while they leave the names less than this. */
const LEAST_NAME_WIDTH = 300;

/** @type {Record<string, string>} */
export const KIND_NAMES = { k: "kernel", i: "inlined", j: "JIT", w: "waker" };

export class Table {
	/** @param {App} app */
	constructor(app) {
		this.app = app;
		this.labels = new Labels(app.settings, FONT_SIZE);
		/** @type {number[]} Those that have a row, from the top. */
		this.functions = [];
		/** @type {Column[]} */
		this.columns = [];
		/** The function that was last chosen here, or -1. It outlasts a visit to another view. */
		this.current = -1;
		/** The search and the order that the place in the list belongs to. */
		this.listedFor = "";
		/** @type {Map<number, HTMLElement>} Those in the window, by function. */
		this.rows = new Map();
		this.head = html("thead");
		this.body = html("tbody");
		this.element = html("div", { class: "pep-table", tabindex: 0 });
		this.window = new Rows(this.element, html("table", {}, this.head, this.body), ROW_HEIGHTS, () => this.draw());
		this.element.addEventListener("mouseleave", (event) => app.pointer.left(event));
		this.element.addEventListener("mousemove", (event) => app.pointer.moved(event, () => {
			const row = document.elementFromPoint(event.clientX, event.clientY)?.closest("tr");
			const found = [...this.rows].find(([, element]) => element === row);
			return found ? { frame: found[0] } : null;
		}));
		this.element.addEventListener("scroll", () => app.pointer.scrolled());
	}

	/**
	 * @param {"self" | "total"} key
	 * @param {string} title
	 * @returns {Column[]}
	 */
	columnsOf(key, title) {
		const { model } = this.app;
		const weights = model.tree.functions()[key];
		const value = (/** @type {number} */ fn) => weights[model.side][fn];
		/** @param {number} fn */
		const cell = (fn) => {
			const bar = html("i");
			bar.style.width = `${(100 * value(fn)) / (model.whole || 1)}%`;
			return html("td", { class: "pep-amount" },
				html("span", {}, formatCount(model, value(fn))),
				html("b", {}, formatPercent(value(fn), model.whole)),
				html("span", { class: "pep-bar" }, bar));
		};
		if (!model.differential) return [{ key, title, value, cell }];
		return [{ key, title, value, cell }, {
			key: `${key}-change`,
			title: "Change",
			value: (fn) => weights.after[fn] - weights.before[fn],
			cell: (fn) => {
				const counts = { before: weights.before[fn], after: weights.after[fn] };
				const own = counts.before && !counts.after ? "only before" : formatChange(model, counts, "own");
				return html("td", {
					class: model.strengthOf(counts) ? "pep-change" : "pep-change pep-muted",
					title: `before ${formatCount(model, counts.before)}, after ${formatCount(model, counts.after)}`,
				}, html("b", {}, formatChange(model, counts, "count")), html("span", {}, ` ${own}`));
			},
		}];
	}

	/** @returns {Column} */
	nameColumn() {
		const { colors, model } = this.app;
		/** @param {number} fn */
		const cell = (fn) => {
			const { label, kind } = model.profile.frames[fn];
			const element = html("td", { title: label }, html("span"));
			if (kind === "k" || kind === "w") element.append(html("small", {}, KIND_NAMES[kind]));
			if (model.colorBy !== "name") return element;
			const swatch = html("i", { class: "pep-swatch" });
			swatch.style.background = cssColor(colors.ofFrame(fn, false));
			element.prepend(swatch);
			return element;
		};
		return { key: "name", title: "Function", value: (fn) => -fn, cell };
	}

	/** The functions that have weight and pass the search. */
	listed() {
		const { tree, search, profile: { frames, fn: functionOf } } = this.app.model;
		const { total } = tree.functions();
		const matching = new Uint8Array(frames.length);
		search?.matches.forEach((matches, frame) => (matching[functionOf[frame]] |= matches));
		const found = [];
		for (let fn = 0; fn < frames.length - 1; fn++)
			if (total.before[fn] + total.after[fn] > 0 && (!search || matching[fn])) found.push(fn);
		return found;
	}

	/**
	 * @param {Column} column
	 * @param {number} direction 1 or -1 if the rows are in its order, else 0.
	 */
	headingOf({ key, title }, direction) {
		const sort = () => {
			this.app.go({ sort: direction > 0 ? `-${key}` : key });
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
		row.addEventListener("click", () => app.showFunction((this.current = fn)));
		row.addEventListener("contextmenu", (event) => app.popups.openMenu(event, { frame: fn }));
		return row;
	}

	update() {
		const { state: { sort, search }, tree, side, differential } = this.app.model;
		const columns = [...this.columnsOf("self", "Self"), ...this.columnsOf("total", "Total"), this.nameColumn()];
		const sorted = columns.find(({ key }) => key === sort.replace(/^-/, "")) ?? columns[0];
		const direction = sort.startsWith("-") ? -1 : 1;
		const total = tree.functions().total[side];
		const values = total.map((_, fn) => sorted.value(fn) * direction);
		const room = this.element.clientWidth - LEAST_NAME_WIDTH;
		LEAN_STEPS.forEach((widths, i) => this.element.classList.toggle(`pep-lean-${i + 1}`, room < widths[Number(differential)]));
		this.columns = columns;
		this.functions = this.listed().sort((a, b) => values[b] - values[a] || total[b] - total[a] || a - b);
		this.head.replaceChildren(html("tr", {}, ...columns.map((column) => this.headingOf(column, column === sorted ? direction : 0))));
		if (this.listedFor !== `${sort} ${search}`) this.window.first = 0;
		this.listedFor = `${sort} ${search}`;
		this.window.setCount(this.functions.length);
	}

	draw() {
		this.rows = new Map(this.window.shown(this.functions).map((fn) => [fn, this.rowOf(fn, this.columns)]));
		this.body.replaceChildren(...this.rows.values());
		this.fitNames();
		this.outline();
	}

	/** The names get the room that the numbers have left. */
	fitNames() {
		const column = this.element.querySelector(".pep-by-name")?.clientWidth ?? 0;
		for (const [fn, row] of this.rows) {
			const { label, kind } = this.app.model.profile.frames[fn];
			const room = Math.max(column - NAME_MARGINS - (kind === "k" || kind === "w" ? TAG_WIDTH : 0), 60);
			const name = row.querySelector("td:last-child span");
			if (name) name.textContent = this.labels.label(label, room);
		}
	}

	outline() {
		const { subject, hovered, showsSelection } = this.app;
		for (const [fn, row] of this.rows) row.classList.toggle("pep-current", (showsSelection || hovered !== null) && fn === subject.frame);
	}

	/** What is chosen on coming to the table: the row that it was left from, if it still has weight. */
	home() {
		const { tree, profile } = this.app.model;
		const { before, after } = tree.functions().total;
		if (!(before[this.current] + after[this.current] > 0)) this.current = -1;
		return { frame: this.current < 0 ? profile.frames.length - 1 : this.current };
	}

	/** @param {number} index Of a row. */
	choose(index) {
		const at = Math.max(Math.min(index, this.functions.length - 1), 0);
		if (!this.functions.length) return;
		this.app.select({ frame: (this.current = this.functions[at]) }, true);
		this.window.reveal(at);
	}

	/** @param {string} key */
	move(key) {
		const { fit, first } = this.window;
		const at = this.functions.indexOf(this.app.subject.frame);
		/** @type {Record<string, number>} */
		const steps = { ArrowUp: -1, ArrowDown: 1, PageUp: -fit, PageDown: fit, Home: -Infinity, End: Infinity };
		if (key in steps) this.choose((at < 0 ? first - 1 : at) + steps[key]);
	}
}
