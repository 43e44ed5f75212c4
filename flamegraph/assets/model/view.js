// A view arranges the tree as boxes: top-down, bottom-up, or outward from one
// function. A box gets its children when they are first asked for, so the cost
// of a view follows what is on the screen, not the size of the profile.

import { Boxes } from "./boxes.js";
import { otherSide } from "./tree.js";

/** @import { Side, Tree, Weights } from "./tree.js" */

/**
 * @typedef {"name" | "width" | "time"} Order
 *
 * @typedef {object} Sources Where the weight of an upward view comes from: the
 *   stacks, or the calls of the view's function.
 * @property {Int32Array} node
 * @property {Weights} weights
 * @property {Int32Array} next The node that names the source's next box.
 */

/** A box stands for items: nodes of the tree, or in an upward view its sources. */
export class View extends Boxes {
	/**
	 * @param {Tree} tree
	 * @param {object} options
	 * @param {boolean} options.upward Whether a box's children are its callers.
	 * @param {number} options.fn The function at the root, or -1 for all.
	 * @param {Order} options.order
	 * @param {Side} options.side Which count gives the widths.
	 * @param {number} options.padding Weight that the root has beyond its stacks.
	 */
	constructor(tree, { upward, fn, order, side, padding }) {
		const { shape, total } = tree;
		super(shape.profile.frames.length, Math.max(shape.parent.length, shape.leaf.length));
		this.tree = tree;
		this.fn = fn;
		this.order = order;
		this.side = side;

		const calls = fn < 0 ? Int32Array.of(0) : this.callsOf(fn);
		this.sources = upward ? this.sourcesOf(calls) : null;
		const sum = (/** @type {Side} */ of) => calls.reduce((weight, node) => weight + total[of][node], of === side ? padding : 0);
		this.addRoot(fn < 0 ? shape.frame[0] : fn, sum("before"), sum("after"), this.sources ? this.liveSources(this.sources) : calls);
		/** The depth of the deepest box. */
		this.deepest = fn < 0 ? shape.deepest : this.deepestAround(calls);
		/** @type {number | undefined} */
		this.unseenWeight = undefined;
	}

	/** @param {number} fn */
	callsOf(fn) {
		const { frame, outermost, profile: { fn: functions } } = this.tree.shape;
		const nodes = [];
		for (let node = 1; node < frame.length; node++) if (functions[frame[node]] === fn && outermost[node]) nodes.push(node);
		return Int32Array.from(nodes);
	}

	/**
	 * @param {Int32Array} calls
	 * @returns {Sources}
	 */
	sourcesOf(calls) {
		const { shape: { leaf, parent }, stacks, total } = this.tree;
		if (this.fn < 0) return { node: leaf, weights: stacks, next: leaf.slice() };
		const weigh = (/** @type {Side} */ side) => Float64Array.from(calls, (node) => total[side][node]);
		return { node: calls, weights: { before: weigh("before"), after: weigh("after") }, next: calls.map((node) => parent[node]) };
	}

	/** @param {Sources} sources */
	liveSources({ node, weights: { before, after } }) {
		const items = new Int32Array(node.length);
		let count = 0;
		for (let i = 0; i < node.length; i++) if (node[i] >= 0 && before[i] + after[i] > 0) items[count++] = i;
		return items.subarray(0, count);
	}

	/** @param {Int32Array} calls */
	deepestAround(calls) {
		const { depth, heights } = this.tree.shape;
		const rows = this.sources ? depth : heights();
		return calls.reduce((deepest, call) => Math.max(deepest, rows[call] - (this.sources ? 1 : 0)), 0);
	}

	/**
	 * A box's children are the boxes from the result up to `end[box]`, from left
	 * to right. This may replace the arrays that hold the boxes.
	 * @param {number} box
	 */
	children(box) {
		if (this.first[box]) return this.first[box];
		const { sources, tree, items } = this;
		const { frame, parent, size } = tree.shape;
		const { before, after } = sources ? sources.weights : tree.total;
		const inOrder = this.order === "time";
		for (let at = this.from[box], to = this.to[box]; at < to; at++) {
			const item = items[at];
			if (sources) {
				const node = sources.next[item];
				if (node === 0) continue;
				sources.next[item] = parent[node];
				this.gather(frame[node], item, before[item], after[item], inOrder && this.breaksOrder(frame[node], item));
				continue;
			}
			for (let node = item + 1; node < item + size[item]; node += size[node])
				if (before[node] + after[node] > 0)
					this.gather(frame[node], node, before[node], after[node], inOrder && this.breaksOrder(frame[node], node));
		}
		const first = this.finish(box, this.order, this.side, sources !== null);
		if (inOrder)
			for (let child = first; child < this.end[box]; child++)
				this.start[child] = tree.stackStarts()[this.side][this.linesOf(child)[0]];
		return first;
	}

	/**
	 * The first or last stack of an item, in a flame chart of ordered lines.
	 * @param {number} item
	 * @param {"first" | "last"} which
	 */
	stackOf(item, which) {
		const { extents } = this.tree.shape;
		return this.sources || !extents ? item : extents[which][item];
	}

	/**
	 * In order, an item joins only the last box, and only if no stack is between.
	 * @param {number} frame
	 * @param {number} item
	 */
	breaksOrder(frame, item) {
		const rank = this.tree.shape.extents?.rank;
		const previous = this.lastGathered(frame);
		return previous < 0 || !rank || rank[this.stackOf(previous, "last")] + 1 !== rank[this.stackOf(item, "first")];
	}

	/**
	 * The first and the last line of the file that a box covers in order. Unlike
	 * its start, they hold for either count and after any edit.
	 * @param {number} box
	 */
	linesOf(box) {
		let [first, last] = [Infinity, -1];
		for (let at = this.from[box]; at < this.to[box]; at++) {
			first = Math.min(first, this.stackOf(this.items[at], "first"));
			last = Math.max(last, this.stackOf(this.items[at], "last"));
		}
		return [first, last];
	}

	/** @param {number} box */
	weight(box) {
		return (this.side === "after" ? this.after : this.before)[box];
	}

	/**
	 * The weight of the box's stacks in which its own frame was running. At the
	 * root of a function's views that includes its recursive calls, as in the table.
	 * @param {number} box
	 * @param {Side} side
	 */
	self(box, side) {
		const { tree } = this;
		// The root of all has the stacks that hiding has left with no frame.
		if (!box) return this.fn < 0 ? tree.self[side][0] : tree.functions().self[side][this.fn];
		if (!this.sources) return this.itemsOf(box).reduce((sum, node) => sum + tree.self[side][node], 0);
		return this.fn < 0 && this.depth[box] === 1 ? this[side][box] : 0;
	}

	/**
	 * Calls back with ranges of nodes: a stack is the box's if it ends in one.
	 * @param {number} box
	 * @param {(from: number, to: number) => void} each
	 */
	eachRange(box, each) {
		const { size } = this.tree.shape;
		const { sources } = this;
		for (let at = this.from[box]; at < this.to[box]; at++) {
			const node = sources ? sources.node[this.items[at]] : this.items[at];
			each(node, node + (sources && this.fn < 0 ? 1 : size[node]));
		}
	}

	/** The weight on the other side that has no box, since it has no width on this one. */
	unseen() {
		if (this.unseenWeight !== undefined) return this.unseenWeight;
		const { self, total, shape: { size } } = this.tree;
		const other = self[otherSide(this.side)];
		// Upward, a box needs weight in the very stacks that it is made from.
		const shown = (this.sources && this.fn < 0 ? self : total)[this.side];
		const calls = this.fn < 0 ? [0] : this.sources?.node ?? this.itemsOf(0);
		let weight = 0;
		for (const call of calls)
			for (let node = call; node < call + size[call]; node++) if (!shown[node]) weight += other[node];
		return (this.unseenWeight = weight);
	}
}
