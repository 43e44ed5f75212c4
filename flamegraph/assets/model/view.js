// A view arranges the tree as boxes: top-down, bottom-up, or outward from one
// function. A box makes its children when first asked, so the cost of a view
// follows what is on the screen, not the size of the profile.

/** @import { Side, Tree } from "./tree.js" */

/**
 * @typedef {"name" | "width" | "time"} Order
 *
 * @typedef {object} Box
 * @property {number} frame
 * @property {Box | null} parent
 * @property {number} depth
 * @property {number} index Among its siblings.
 * @property {number} start The weight to the left of the box.
 * @property {number} before
 * @property {number} after
 * @property {number[]} items Tree nodes, or in an upward view its sources.
 * @property {Box[] | null} children
 *
 * @typedef {object} Sources Where the weight of an upward view comes from.
 * @property {number[]} node
 * @property {number[]} before
 * @property {number[]} after
 * @property {Int32Array} next The node that names the source's next box.
 */

/**
 * @param {number} frame
 * @param {Box | null} parent
 * @param {number} start
 * @returns {Box}
 */
function newBox(frame, parent, start) {
	const depth = parent ? parent.depth + 1 : 0;
	return { frame, parent, depth, index: 0, start, before: 0, after: 0, items: [], children: null };
}

export class View {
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
		this.tree = tree;
		this.fn = fn;
		this.order = order;
		this.side = side;
		this.root = newBox(fn < 0 ? tree.frame[0] : fn, null, 0);
		/** Each frame's box among the children being made. */
		this.slots = new Int32Array(tree.frames.length);

		const nodes = fn < 0 ? [0] : this.callsOf(fn);
		for (const node of nodes) {
			this.root.before += tree.total.before[node];
			this.root.after += tree.total.after[node];
		}
		if (fn < 0) this.root[side] += padding;
		this.sources = upward ? this.sourcesOf(nodes) : null;
		this.root.items = this.sources ? this.sources.node.map((_, i) => i) : nodes;
	}

	/** @param {number} fn */
	callsOf(fn) {
		const { frames, frame, outermost } = this.tree;
		const nodes = [];
		for (let node = 1; node < frame.length; node++)
			if (outermost[node] && frames[frame[node]].fn === fn) nodes.push(node);
		return nodes;
	}

	/**
	 * @param {number[]} nodes
	 * @returns {Sources}
	 */
	sourcesOf(nodes) {
		const { stacks, total, parent } = this.tree;
		if (this.fn < 0) {
			const { leaf, before, after } = stacks;
			return { node: leaf, before, after, next: new Int32Array(leaf) };
		}
		return {
			node: nodes,
			before: nodes.map((node) => total.before[node]),
			after: nodes.map((node) => total.after[node]),
			next: Int32Array.from(nodes, (node) => parent[node]),
		};
	}

	/**
	 * The boxes on top of a box, from left to right.
	 * @param {Box} box
	 */
	children(box) {
		if (box.children) return box.children;
		/** @type {Box[]} */
		const children = (box.children = []);
		const { frame, parent, size, total } = this.tree;
		const { sources } = this;

		for (const item of box.items) {
			if (sources) {
				const node = sources.next[item];
				if (node === 0) continue;
				sources.next[item] = parent[node];
				this.place(box, children, frame[node], item, sources);
				continue;
			}
			for (let node = item + 1; node < item + size[item]; node += size[node])
				this.place(box, children, frame[node], node, total);
		}
		this.arrange(box, children);
		return children;
	}

	/**
	 * Adds an item to the child that it merges with, or to a new one.
	 * @param {Box} box
	 * @param {Box[]} children
	 * @param {number} frame
	 * @param {number} item
	 * @param {Record<Side, ArrayLike<number>>} weights
	 */
	place(box, children, frame, item, weights) {
		const slot = this.order === "time" ? children.length - 1 : this.slots[frame];
		let child = slot >= 0 && slot < children.length ? children[slot] : null;
		let start = 0;
		if (this.order === "time") {
			if (this.lastStack(item) < 0) return;
			const first = this.firstStack(item);
			if (child && this.lastStack(child.items[child.items.length - 1]) + 1 !== first) child = null;
			start = this.tree.stackStart[this.side][first];
		}
		if (child?.frame !== frame) {
			child = newBox(frame, box, start);
			this.slots[frame] = children.push(child) - 1;
		}
		child.items.push(item);
		child.before += weights.before[item];
		child.after += weights.after[item];
	}

	/**
	 * In time order, where the source of an upward view is a stack itself.
	 * @param {number} item
	 */
	firstStack(item) {
		return this.sources || !this.tree.spans ? item : this.tree.spans.first[item];
	}

	/** @param {number} item */
	lastStack(item) {
		return this.sources || !this.tree.spans ? item : this.tree.spans.last[item];
	}

	/**
	 * The first and the last line of the file that a box covers in time order.
	 * Unlike its start, they hold for either count and after any edit.
	 * @param {Box} box
	 */
	linesOf({ items }) {
		const { line } = this.tree.stacks;
		return [line[this.firstStack(items[0])], line[this.lastStack(items[items.length - 1])]];
	}

	/**
	 * @param {Box} box
	 * @param {Box[]} children
	 */
	arrange(box, children) {
		const { side, order } = this;
		if (children.length > 1 && order !== "time")
			children.sort((a, b) => (order === "width" && b[side] - a[side]) || a.frame - b.frame);
		let { start } = box;
		for (let i = 0; i < children.length; i++) {
			children[i].index = i;
			if (order === "time") continue;
			children[i].start = start;
			start += children[i][side];
		}
	}

	/**
	 * The weight of the box's stacks in which its own frame was running.
	 * @param {Box} box
	 * @param {Side} side
	 */
	self(box, side) {
		const { self } = this.tree;
		const { sources } = this;
		if (!sources) return box.items.reduce((sum, node) => sum + self[side][node], 0);
		// Hiding can leave a stack with no frame.
		if (this.fn < 0 && !box.parent) return self[side][0];
		if (this.fn < 0) return box.depth === 1 ? box[side] : 0;
		if (box.parent) return 0;
		return sources.node.reduce((sum, node) => sum + self[side][node], 0);
	}

	/**
	 * The depth of the deepest box on top of a box.
	 * @param {Box} box
	 */
	deepest(box) {
		const { height, depth } = this.tree;
		const { sources } = this;
		const skipped = this.fn < 0 ? 0 : 1;
		return box.items.reduce((most, item) => Math.max(
			most,
			sources ? depth[sources.node[item]] - skipped : box.depth + height[item],
		), box.depth);
	}
}

/**
 * The boxes from the root to a box.
 * @param {Box} box
 */
export function pathTo(box) {
	const path = [box];
	for (let at = box.parent; at; at = at.parent) path.push(at);
	return path.reverse();
}

/**
 * Whether a box is another one or stands on top of it.
 * @param {Box} box
 * @param {Box} base
 */
export function isWithin(box, base) {
	let at = box;
	while (at.parent && at.depth > base.depth) at = at.parent;
	return at === base;
}
