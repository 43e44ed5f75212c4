// Search over the whole tree, so that frames too thin to draw count too.

import { SIDES } from "./tree.js";

/** @import { Frame } from "./data.js" */
/** @import { Shape } from "./shape.js" */
/** @import { Side, Tree } from "./tree.js" */
/** @import { View } from "./view.js" */

/** @typedef {(frame: Frame) => boolean} Matcher */

/**
 * Spaces around plain text are left out, as they come with a pasted name. Text
 * that ends in a suffix such as "_[k]" finds the frames that have it.
 * @param {string} query
 * @param {boolean} regex
 * @param {boolean} matchCase
 * @returns {Matcher | null} Null if the text is not a regular expression.
 */
export function compileQuery(query, regex, matchCase) {
	if (!regex) {
		const fold = (/** @type {string} */ text) => (matchCase ? text : text.toLowerCase());
		const text = fold(query.trim() || query);
		const suffixed = /_\[\w\]$/.test(text);
		return (frame) => fold(frame.label).includes(text) || (suffixed && fold(frame.id).endsWith(text));
	}
	try {
		const pattern = new RegExp(query, matchCase ? "" : "i");
		// One that is too large fails only when it is first used.
		pattern.test("");
		return ({ label }) => pattern.test(label);
	} catch {
		return null;
	}
}

/** What matches in a shape, whatever the weights are. */
export class Search {
	/**
	 * @param {Shape} shape
	 * @param {Matcher} matcher
	 */
	constructor(shape, matcher) {
		const { frame, parent, profile: { frames } } = shape;
		/** By frame. */
		const matches = (this.matches = new Uint8Array(frames.length));
		for (let i = 0; i < frames.length - 1; i++) if (matcher(frames[i])) matches[i] = 1;
		/** By node: the outermost match among it and its callers, or 0. */
		const outermost = (this.outermost = new Int32Array(frame.length));
		for (let node = 1; node < frame.length; node++)
			outermost[node] = outermost[parent[node]] || (matches[frame[node]] ? node : 0);
	}
}

/** How much matches, and where, for the weights of a tree. */
export class Found {
	/**
	 * @param {Search} search
	 * @param {Tree} tree
	 * @param {boolean} differential
	 */
	constructor({ matches, outermost }, tree, differential) {
		const { frame, parent } = tree.shape;
		this.matches = matches;
		this.outermost = outermost;
		this.tree = tree;
		/** By node: the weight of its stacks that match in it or above it. */
		this.above = { before: new Float64Array(frame.length), after: new Float64Array(frame.length) };
		for (const side of SIDES.slice(differential ? 0 : 1)) {
			const [above, total] = [this.above[side], tree.total[side]];
			for (let node = frame.length - 1; node > 0; node--) {
				if (matches[frame[node]]) above[node] = total[node];
				above[parent[node]] += above[node];
			}
		}
	}

	/**
	 * The weight of all stacks that hold a match. Each counts once.
	 * @param {Side} side
	 */
	weight(side) {
		return this.above[side][0];
	}

	/**
	 * The same for the stacks of one box.
	 * @param {View} view
	 * @param {number} box
	 */
	weightIn(view, box) {
		const { sources, fn, side } = view;
		const weights = (sources?.weights ?? this.tree.total)[side];
		let weight = 0;
		for (const item of view.itemsOf(box)) {
			const node = sources ? sources.node[item] : item;
			if (this.outermost[node]) weight += weights[item];
			else if (!sources || fn >= 0) weight += this.above[side][node];
		}
		return weight;
	}

	/**
	 * Whether a box or any box on top of it matches.
	 * @param {View} view
	 * @param {number} box
	 */
	leadsToMatch(view, box) {
		const { sources, side, items } = view;
		const { depth } = this.tree.shape;
		if (view.weight(box) === 0) return false;
		if (this.matches[view.frame[box]]) return true;
		/** Upward: how many callers lie between a source and this box. */
		const steps = view.depth[box] - (view.fn < 0 ? 1 : 0);
		const weights = sources ? sources.weights[side] : this.above[side];
		for (let at = view.from[box]; at < view.to[box]; at++) {
			if (weights[items[at]] === 0) continue;
			if (!sources) return true;
			const node = sources.node[items[at]];
			if (this.outermost[node] && depth[this.outermost[node]] <= depth[node] - steps) return true;
		}
		return false;
	}

	/**
	 * The matching box after or before another in preorder, or -1 at the end.
	 * @param {View} view
	 * @param {number} from A box, or -1 to start at an end.
	 * @param {1 | -1} direction
	 */
	step(view, from, direction) {
		let box = from;
		do box = direction > 0 ? this.following(view, box) : this.preceding(view, box);
		while (box >= 0 && !(this.matches[view.frame[box]] && view.weight(box) > 0));
		return box;
	}

	/**
	 * The nearest child of a box that leads to a match, or -1.
	 * @param {View} view
	 * @param {number} parent
	 * @param {1 | -1} direction
	 * @param {number} [past] A child to start beyond.
	 */
	childWithMatch(view, parent, direction, past) {
		const first = view.children(parent);
		const end = view.end[parent];
		for (let child = (past ?? (direction > 0 ? first - 1 : end)) + direction; child >= first && child < end; child += direction)
			if (this.leadsToMatch(view, child)) return child;
		return -1;
	}

	/**
	 * @param {View} view
	 * @param {number} box
	 */
	following(view, box) {
		if (box < 0) return 0;
		let next = this.childWithMatch(view, box, 1);
		for (let at = box; next < 0 && at > 0; at = view.parent[at]) next = this.childWithMatch(view, view.parent[at], 1, at);
		return next;
	}

	/**
	 * @param {View} view
	 * @param {number} box
	 */
	preceding(view, box) {
		if (box === 0) return -1;
		let last = box < 0 ? 0 : this.childWithMatch(view, view.parent[box], -1, box);
		if (last < 0) return view.parent[box];
		for (let child = last; child >= 0; child = this.childWithMatch(view, last, -1)) last = child;
		return last;
	}
}
