// What follows from the profile and the reader's choices: the tree, its views
// and the search. Each is made again only when what it depends on changes.

import { Search, compileQuery } from "./search.js";
import { buildTree } from "./tree.js";
import { View, pathTo } from "./view.js";

/** @import { Profile, Settings } from "./data.js" */
/** @import { State } from "./state.js" */
/** @import { Side, Tree } from "./tree.js" */
/** @import { Box, Order } from "./view.js" */

/**
 * Remembers the last result of a function.
 * @template {unknown[]} A
 * @template R
 * @param {(...args: A) => R} make
 * @returns {(...args: A) => R}
 */
function remember(make) {
	/** @type {{ args: A, result: R } | null} */
	let last = null;
	return (...args) => {
		if (!last || last.args.some((arg, i) => arg !== args[i])) last = { args, result: make(...args) };
		return last.result;
	};
}

function rememberView() {
	/** @type {(tree: Tree, upward: boolean, fn: number, order: Order, side: Side, padding: number) => View} */
	const make = (tree, upward, fn, order, side, padding) =>
		new View(tree, { upward, fn, order, side, padding });
	return remember(make);
}

export class Model {
	/**
	 * @param {Profile} profile
	 * @param {Settings} settings
	 * @param {State} state
	 */
	constructor(profile, settings, state) {
		this.profile = profile;
		this.settings = settings;
		this.state = state;
		this.treeFor = remember((/** @type {string} */ edits) => buildTree(profile, JSON.parse(edits)));
		this.viewsFor = [rememberView(), rememberView()];
		/** @type {(tree: Tree, text: string, regex: boolean, matchCase: boolean, side: Side) => Search | null} */
		const search = (tree, text, regex, matchCase, side) => {
			const matcher = text ? compileQuery(text, regex, matchCase) : null;
			return matcher && new Search(tree, matcher, side);
		};
		this.searchFor = remember(search);
		this.tree = this.treeFor("[]");
		/** The sums before any stack is dropped. */
		this.original = { before: this.tree.total.before[0], after: this.tree.total.after[0] };
		this.padding = 0;
		/** The weight that percentages are of. */
		this.whole = 0;
		/** @type {View[]} One, or callees and callers, or none for the table. */
		this.views = [];
		/** @type {Search | null} */
		this.search = null;
	}

	/** @param {State} state */
	update(state) {
		const { settings } = this;
		const side = state.widths;
		const tree = (this.tree = this.treeFor(JSON.stringify(state.edits)));
		const [main, callers] = this.viewsFor;
		this.state = state;
		// --total is a share of the widths that the graph was drawn with.
		this.padding = settings.beforeWidths === (side === "before") ? settings.padding : 0;
		this.whole = tree.total[side][0] + this.padding;
		this.search = this.searchFor(tree, state.search, state.regex, state.case, side);

		if (state.view === "table") {
			this.views = [];
		} else if (state.view === "function") {
			const fn = this.subject();
			const order = state.order === "time" ? "name" : state.order;
			this.views = [main(tree, false, fn, order, side, 0), callers(tree, true, fn, order, side, 0)];
		} else {
			this.views = [main(tree, state.view === "bottom-up", -1, state.order, side, this.padding)];
		}
	}

	/**
	 * @param {string} id
	 * @returns {number} Its function, or -1 if the profile has no such frame.
	 */
	functionOf(id) {
		const { frames, ids } = this.profile;
		return frames[ids.get(id) ?? -1]?.fn ?? -1;
	}

	/** The function that was asked for, or else the one with the most self. */
	subject() {
		const asked = this.functionOf(this.state.function);
		if (asked >= 0) return asked;
		const self = this.tree.functions.self[this.state.widths].subarray(0, -1);
		return self.reduce((best, weight, fn) => (weight > self[best] ? fn : best), 0);
	}

	/**
	 * A box as the URL names it.
	 * @param {Box} box
	 */
	pathOf(box) {
		return pathTo(box).map(({ frame, depth }) => (depth ? `;${this.profile.frames[frame].id}` : "")).join("");
	}

	/**
	 * The box at a path, or the last one on the way that this view has.
	 * @param {View} view
	 * @param {string} path
	 */
	boxAt(view, path) {
		const hidden = this.state.edits.filter(({ action }) => action === "hide").map(({ name }) => this.functionOf(name));
		const [from, to = Infinity] = this.state.at.split("-").map(Number);
		const overlaps = (/** @type {number[]} */ [first, last]) => first <= to && last >= from;
		let box = view.root;
		for (const name of path.split(";").slice(1)) {
			if (hidden.includes(this.functionOf(name))) continue;
			const frame = this.profile.ids.get(name);
			const child = view.children(box).find((next) =>
				next.frame === frame && next[view.side] > 0 &&
				(view.order !== "time" || overlaps(view.linesOf(next))));
			if (!child) break;
			box = child;
		}
		return box;
	}

	/**
	 * The counts whose change colours a box of a differential graph.
	 * @param {View} view
	 * @param {Box} box
	 */
	counts(view, box) {
		if (this.settings.colorBy === "self-change")
			return { before: view.self(box, "before"), after: view.self(box, "after") };
		const counts = { before: box.before, after: box.after };
		if (!box.parent && view.fn < 0) counts[view.side] -= this.padding;
		return counts;
	}
}
