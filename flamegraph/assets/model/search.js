// Search over the whole tree, so that frames too thin to draw count too.

/** @import { Side, Tree } from "./tree.js" */
/** @import { Box, View } from "./view.js" */

/** @typedef {(label: string) => boolean} Matcher */

/**
 * @param {string} text
 * @param {boolean} regex
 * @param {boolean} matchCase
 * @returns {Matcher | null} Null if the text is not a regular expression.
 */
export function compileQuery(text, regex, matchCase) {
	if (!regex) {
		const lower = text.toLowerCase();
		return matchCase ? (label) => label.includes(text) : (label) => label.toLowerCase().includes(lower);
	}
	try {
		const pattern = new RegExp(text, matchCase ? "" : "i");
		// One that is too large fails only when it is first used.
		pattern.test("");
		return (label) => pattern.test(label);
	} catch {
		return null;
	}
}

export class Search {
	/**
	 * @param {Tree} tree
	 * @param {Matcher} matcher
	 * @param {Side} side
	 */
	constructor(tree, matcher, side) {
		const { frames, frame, parent } = tree;
		const total = tree.total[side];
		this.tree = tree;
		this.side = side;
		/** By frame. */
		this.matches = frames.map(({ label }) => matcher(label));
		this.matches[frame[0]] = false;
		/** By node: whether it or one of its callers matches. */
		this.covered = new Uint8Array(frame.length);
		/** By node: the weight of its stacks that match in it or above it. */
		this.above = new Float64Array(frame.length);

		const functions = new Set();
		for (let node = 1; node < frame.length; node++) {
			const matches = this.matches[frame[node]];
			this.covered[node] = matches ? 1 : this.covered[parent[node]];
			if (matches && total[node] > 0) functions.add(frames[frame[node]].fn);
		}
		for (let node = frame.length - 1; node > 0; node--) {
			if (this.matches[frame[node]]) this.above[node] = total[node];
			this.above[parent[node]] += this.above[node];
		}
		this.functionCount = functions.size;
		/** Of all stacks that hold a match. Each counts once. */
		this.weight = this.above[0];
	}

	/**
	 * The weight of a box's stacks that hold a match anywhere.
	 * @param {View} view
	 * @param {Box} box
	 */
	weightIn({ sources, fn }, box) {
		const total = this.tree.total[this.side];
		let weight = 0;
		for (const item of box.items) {
			const node = sources ? sources.node[item] : item;
			if (this.covered[node]) weight += sources ? sources[this.side][item] : total[node];
			else if (!sources || fn >= 0) weight += this.above[node];
		}
		return weight;
	}

	/**
	 * Whether a box or any box on top of it matches.
	 * @param {View} view
	 * @param {Box} box
	 */
	leadsToMatch(view, box) {
		const { sources, side } = view;
		if (box[side] === 0) return false;
		if (this.matches[box.frame]) return true;
		if (!sources) return box.items.some((node) => this.above[node] > 0);
		// A source's place moves on as boxes are made, so count the steps again.
		const { parent } = this.tree;
		const steps = view.fn < 0 ? box.depth : box.depth + 1;
		return box.items.some((item) => {
			let node = sources.node[item];
			if (sources[side][item] === 0) return false;
			for (let i = 0; i < steps && this.covered[node]; i++) node = parent[node];
			return this.covered[node] === 1;
		});
	}

	/**
	 * The matching box after or before another in preorder, wrapping around.
	 * The view must have one.
	 * @param {View} view
	 * @param {Box} from
	 * @param {1 | -1} direction
	 */
	step(view, from, direction) {
		let box = from;
		do box = direction > 0 ? this.following(view, box) : this.preceding(view, box);
		while (!this.matches[box.frame]);
		return box;
	}

	/**
	 * @param {View} view
	 * @param {Box} parent
	 * @param {number} index The first child to try.
	 * @param {1 | -1} direction
	 */
	childWithMatch(view, parent, index, direction) {
		const children = view.children(parent);
		for (let i = index; i >= 0 && i < children.length; i += direction)
			if (this.leadsToMatch(view, children[i])) return children[i];
		return null;
	}

	/**
	 * @param {View} view
	 * @param {Box} box
	 */
	following(view, box) {
		let next = this.childWithMatch(view, box, 0, 1);
		for (let at = box; !next && at.parent; at = at.parent)
			next = this.childWithMatch(view, at.parent, at.index + 1, 1);
		return next ?? view.root;
	}

	/**
	 * @param {View} view
	 * @param {Box} box
	 */
	preceding(view, box) {
		let last = box;
		if (box.parent) {
			const sibling = this.childWithMatch(view, box.parent, box.index - 1, -1);
			if (!sibling) return box.parent;
			last = sibling;
		}
		for (;;) {
			const child = this.childWithMatch(view, last, view.children(last).length - 1, -1);
			if (!child) return last;
			last = child;
		}
	}
}
