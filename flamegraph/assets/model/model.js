// What follows from the profile and the reader's choices: the tree, its views
// and the search. Each is made again only when what it depends on changes.

import { Chart } from "./chart.js";
import { Found, Search, compileQuery } from "./search.js";
import { Selection } from "./selection.js";
import { buildShape } from "./shape.js";
import { Tree, otherSide } from "./tree.js";
import { View } from "./view.js";

/** @import { Profile } from "./data.js" */
/** @import { Samples } from "./samples.js" */
/** @import { Settings } from "./settings.js" */
/** @import { Shape } from "./shape.js" */
/** @import { State } from "./state.js" */
/** @import { Side } from "./tree.js" */
/** @import { Order } from "./view.js" */

/**
 * Remembers the last result of a function.
 * @template {unknown[]} A
 * @template R
 * @param {(...args: A) => R} make
 * @returns {(...args: A) => R}
 */
export function remember(make) {
	/** @type {{ args: A, result: R } | null} */
	let last = null;
	return (...args) => {
		if (!last || last.args.some((arg, i) => arg !== args[i])) last = { args, result: make(...args) };
		return last.result;
	};
}

/** @param {Profile} profile */
function cachesOf(profile) {
	/** @type {(edits: string, inOrder: boolean) => Shape} */
	const shape = (edits, inOrder) => buildShape(profile, JSON.parse(edits), inOrder);
	/** @type {(span: string, threads: string, versus: string) => Selection} */
	const selection = (span, threads, versus) => new Selection(profile, span, threads, versus);
	/** @type {(of: Shape, chosen: Selection) => Tree} */
	const tree = (of, chosen) => new Tree(of, chosen.weights(), profile.differential || chosen.compares);
	/** @type {(of: Tree, upward: boolean, fn: number, order: Order, side: Side, padding: number) => View} */
	const view = (of, upward, fn, order, side, padding) => new View(of, { upward, fn, order, side, padding });
	/** @type {(of: Shape, samples: Samples) => Chart} */
	const chart = (of, samples) => new Chart(of, samples);
	/** @type {(of: Shape, text: string, regex: boolean, matchCase: boolean) => Search | null} */
	const search = (of, text, regex, matchCase) => {
		const matcher = text ? compileQuery(text, regex, matchCase) : null;
		return matcher && new Search(of, matcher);
	};
	/** @type {(what: Search, of: Tree, differential: boolean) => Found} */
	const found = (what, of, differential) => new Found(what, of, differential);
	return {
		shape: remember(shape), selection: remember(selection), tree: remember(tree), chart: remember(chart),
		view: remember(view), callers: remember(view), search: remember(search), found: remember(found),
	};
}

export class Model {
	/**
	 * @param {Profile} profile
	 * @param {Settings} settings
	 * @param {State} state
	 */
	constructor(profile, settings, state) {
		const sum = (/** @type {Float64Array} */ weights) => weights.reduce((a, b) => a + b, 0);
		this.profile = profile;
		this.settings = settings;
		this.state = state;
		this.caches = cachesOf(profile);
		/** The sums before any stack is dropped and any span is chosen. */
		this.original = { before: profile.differential ? sum(profile.stacks.before) : 0, after: sum(profile.stacks.after) };
		this.shape = this.caches.shape("[]", state.order === "time");
		this.selection = this.caches.selection("", "", "");
		/** Whether there are two counts, from the file or from two spans. */
		this.differential = false;
		/** @type {Side} The count that gives the widths. */
		this.side = state.widths;
		/** Whether that is not the one asked for, which lacks what the reader looks for. */
		this.flipped = false;
		this.padding = 0;
		/** The weight that percentages are of. */
		this.whole = 0;
		/** @type {View[]} One, or callees and callers, or none for the table and the chart. */
		this.views = [];
		/** @type {Chart | null} */
		this.chart = null;
		/** @type {Search | null} */
		this.search = null;
	}

	/** The chart does without it, so that zooming there need not weigh the whole tree. */
	get tree() {
		return this.caches.tree(this.shape, this.selection);
	}

	get found() {
		return this.search && this.caches.found(this.search, this.tree, this.differential);
	}

	/** @returns {string} "name", "width", "total-change" or "self-change". */
	get colorBy() {
		return this.selection.compares ? "total-change" : this.settings.colorBy;
	}

	/** @param {State} state */
	update(state) {
		const { settings, caches, profile } = this;
		const charted = state.view === "time";
		const order = state.order === "time" && state.view === "function" ? "name" : state.order;
		this.state = state;
		this.shape = caches.shape(JSON.stringify(state.edits), order === "time");
		this.selection = caches.selection(state.span, state.threads, charted ? "" : state.versus);
		this.differential = profile.differential || this.selection.compares;
		this.search = caches.search(this.shape, state.search, state.regex, state.case);
		this.chart = charted && profile.samples ? caches.chart(this.shape, profile.samples) : null;
		this.side = this.differential ? state.widths : "after";
		this.flipped = this.differential && this.soughtWeight(this.side) === 0 && this.soughtWeight(otherSide(this.side)) > 0;
		if (this.flipped) this.side = otherSide(this.side);

		const { side, selection } = this;
		// --total is a share of the widths that the graph was drawn with.
		const padded = settings.beforeWidths === (side === "before") && !selection.hasSpan && !selection.hasThreads;
		this.padding = padded ? settings.padding : 0;
		this.whole = this.kept(side) + this.padding;
		if (state.view === "table" || charted) {
			this.views = [];
		} else if (state.view === "function") {
			const fn = this.subject();
			this.views = [caches.view(this.tree, false, fn, order, side, 0), caches.callers(this.tree, true, fn, order, side, 0)];
		} else {
			this.views = [caches.view(this.tree, state.view === "bottom-up", -1, order, side, this.padding)];
		}
	}

	/**
	 * The weight of what the reader asked to see: a function, or the matches.
	 * @param {Side} side
	 */
	soughtWeight(side) {
		const { view, function: name } = this.state;
		if (view === "function" && this.functionOf(name) >= 0) return this.tree.functions().total[side][this.functionOf(name)];
		return view === "table" ? 0 : this.found?.weight(side) ?? 0;
	}

	/**
	 * The weight that the edits, the span and the threads leave.
	 * @param {Side} side
	 */
	kept(side) {
		const { chart, selection } = this;
		return chart ? chart.weightIn(selection.threads, selection.span) : this.tree.total[side][0];
	}

	/**
	 * @param {string} id
	 * @returns {number} Its function, or -1 if the profile has no such frame.
	 */
	functionOf(id) {
		return this.profile.fn[this.profile.ids.get(id) ?? -1] ?? -1;
	}

	/** The function that was asked for, or else the one with the most self. */
	subject() {
		const asked = this.functionOf(this.state.function);
		if (asked >= 0) return asked;
		const self = this.tree.functions().self[this.side].subarray(0, -1);
		return self.reduce((best, weight, fn) => (weight > self[best] ? fn : best), 0);
	}

	/**
	 * The counts whose change colours a box of a differential graph.
	 * @param {View} view
	 * @param {number} box
	 */
	counts(view, box) {
		if (this.colorBy === "self-change") return { before: view.self(box, "before"), after: view.self(box, "after") };
		const counts = { before: view.before[box], after: view.after[box] };
		if (!box && view.fn < 0) counts[view.side] -= this.padding;
		return counts;
	}

	/**
	 * How strongly a change is coloured, as change_beyond_noise in the C code has
	 * it: from -1 (halved) to 1 (doubled), and 0 for what sampling alone explains.
	 * @param {{ before: number, after: number }} counts
	 */
	strengthOf({ before, after }) {
		if (before === after) return 0;
		const noise = Math.sqrt((before + after * this.selection.scale) * this.settings.sampleWeight);
		const past = Math.min(Math.max(Math.abs(after - before) / noise - 2, 0), 1);
		return past * past * Math.max(Math.min(Math.log2(after / before), 1), -1);
	}
}
