// The call tree after the reader's edits, without weights. Nodes are in
// preorder and a parent's index is below its children's, so nothing recurses.

import { once } from "./tree.js";

/** @import { Profile } from "./data.js" */

/**
 * @typedef {{ action: "hide" | "drop", name: string }} Edit
 * @typedef {ReturnType<typeof buildShape>} Shape
 *
 * @typedef {object} Nodes
 * @property {Int32Array} parent
 * @property {Int32Array} frame
 * @property {Int32Array} moved By node of the file: its node here, its caller's
 *   if it is hidden, or -1 if it is dropped.
 */

const ACTION_CODES = { hide: 1, drop: 2 };

/**
 * By node: how many nodes its subtree has, so that node + size is the next sibling.
 * @param {Int32Array} parent
 */
function sizesOf(parent) {
	const size = new Int32Array(parent.length).fill(1);
	for (let node = parent.length - 1; node > 0; node--) size[parent[node]] += size[node];
	return size;
}

/**
 * Leaves out what is hidden or dropped. Siblings may then have the same frame.
 * @param {Profile} profile
 * @param {Uint8Array} actions By function.
 * @returns {Nodes}
 */
function filterNodes({ fn, stacks }, actions) {
	const [parent, frame, moved] = [0, 1, 2].map(() => new Int32Array(stacks.parent.length));
	let count = 1;
	frame[0] = stacks.frame[0];
	for (let old = 1; old < moved.length; old++) {
		const caller = moved[stacks.parent[old]];
		const action = actions[fn[stacks.frame[old]]];
		if (caller < 0 || action) {
			moved[old] = action === ACTION_CODES.hide ? caller : -1;
			continue;
		}
		moved[old] = count;
		parent[count] = caller;
		frame[count++] = stacks.frame[old];
	}
	return { parent: parent.subarray(0, count), frame: frame.subarray(0, count), moved };
}

/**
 * The same, but siblings with the same frame become one node. The file's nodes
 * that merge are a linked list, and its head waits on a stack for its turn.
 * @param {Profile} profile
 * @param {Uint8Array} actions By function.
 * @returns {Nodes}
 */
function mergeNodes({ fn, stacks }, actions) {
	const size = sizesOf(stacks.parent);
	const [parent, frame, moved, twin, pending] = [0, 1, 2, 3, 4].map(() => new Int32Array(size.length));
	/** By frame: the head of the latest list, and the node that is its parent. */
	const [heads, callers] = [0, 1].map(() => new Int32Array(fn.length).fill(-1));
	let count = 0;

	for (let top = 1; top > 0; count++) {
		const head = pending[--top];
		const first = top;
		// While a head waits, `moved` has its parent.
		parent[count] = moved[head];
		frame[count] = stacks.frame[head];
		let old = head;
		do {
			moved[old] = count;
			for (let child = old + 1, end = old + size[old]; child < end;) {
				const name = stacks.frame[child];
				const action = actions[fn[name]];
				moved[child] = count;
				if (action === ACTION_CODES.drop) {
					moved.fill(-1, child, child + size[child]);
				} else if (!action && callers[name] === count) {
					twin[child] = twin[heads[name]];
					twin[heads[name]] = child;
				} else if (!action) {
					callers[name] = count;
					pending[top++] = heads[name] = child;
				}
				child += action === ACTION_CODES.hide ? 1 : size[child];
			}
		} while ((old = twin[old]));
		// The first child goes on top, which keeps the order of the file.
		for (let low = first, high = top - 1; low < high; low++, high--) {
			const swapped = pending[low];
			pending[low] = pending[high];
			pending[high] = swapped;
		}
	}
	return { parent: parent.subarray(0, count), frame: frame.subarray(0, count), moved };
}

/**
 * @param {Profile} profile
 * @param {Edit[]} edits
 * @param {boolean} merge
 * @returns {Nodes}
 */
function nodesOf(profile, edits, merge) {
	const { fn, ids, ordered, stacks: { parent, frame, place } } = profile;
	const actions = new Uint8Array(fn.length);
	for (const { action, name } of edits) actions[fn[ids.get(name) ?? -1]] = ACTION_CODES[action];
	const hasTwins = ordered || place !== null || edits.some(({ action }) => action === "hide");
	if (merge && hasTwins) return mergeNodes(profile, actions);
	if (edits.length) return filterNodes(profile, actions);
	const moved = new Int32Array(parent.length);
	for (let node = 0; node < moved.length; node++) moved[node] = node;
	return { parent, frame, moved };
}

/**
 * For a flame chart of ordered lines: each node's first and last stack (the
 * last is -1 if all were dropped), and each stack's rank among those kept.
 * @param {Int32Array} parent
 * @param {Int32Array} leaf
 */
function extentsOf(parent, leaf) {
	const first = new Int32Array(parent.length).fill(leaf.length);
	const last = new Int32Array(parent.length).fill(-1);
	const rank = new Int32Array(leaf.length);
	for (let stack = 0, kept = 0; stack < leaf.length; stack++) {
		const node = leaf[stack];
		if (node < 0) continue;
		rank[stack] = kept++;
		first[node] = Math.min(first[node], stack);
		last[node] = stack;
	}
	for (let node = parent.length - 1; node > 0; node--) {
		first[parent[node]] = Math.min(first[parent[node]], first[node]);
		last[parent[node]] = Math.max(last[parent[node]], last[node]);
	}
	return { first, last, rank };
}

/**
 * By stack: its node, or -1 if it is dropped.
 * @param {Int32Array} inFile By stack: its node in the file.
 * @param {Int32Array} moved
 */
function leavesOf(inFile, moved) {
	const leaf = new Int32Array(inFile.length);
	for (let stack = 0; stack < leaf.length; stack++) leaf[stack] = moved[inFile[stack]];
	return leaf;
}

/** @param {Int32Array} parent */
function depthsOf(parent) {
	const depths = { depth: new Int32Array(parent.length), deepest: 0 };
	const { depth } = depths;
	for (let node = 1; node < depth.length; node++) {
		depth[node] = depth[parent[node]] + 1;
		if (depth[node] > depths.deepest) depths.deepest = depth[node];
	}
	return depths;
}

/**
 * By node: how many rows stand on top of it.
 * @param {Int32Array} parent
 */
function heightsOf(parent) {
	const height = new Int32Array(parent.length);
	for (let node = parent.length - 1; node > 0; node--) height[parent[node]] = Math.max(height[parent[node]], height[node] + 1);
	return height;
}

/**
 * By node: whether no caller is the same function. Recursion must count once.
 * @param {Int32Array} fn
 * @param {Int32Array} frame
 * @param {Int32Array} size
 */
function outermostOf(fn, frame, size) {
	const outermost = new Uint8Array(frame.length);
	const coveredUntil = new Int32Array(fn.length);
	for (let node = 0; node < frame.length; node++) {
		const name = fn[frame[node]];
		if (node < coveredUntil[name]) continue;
		coveredUntil[name] = node + size[node];
		outermost[node] = 1;
	}
	return outermost;
}

/**
 * @param {Profile} profile
 * @param {Edit[]} edits
 * @param {boolean} inOrder Whether to keep the order of a flame chart's lines.
 */
export function buildShape(profile, edits, inOrder) {
	const { parent, frame, moved } = nodesOf(profile, edits, !inOrder);
	const size = sizesOf(parent);
	const leaf = leavesOf(profile.stacks.leaf, moved);
	return {
		profile, parent, frame, moved, leaf, size, ...depthsOf(parent),
		heights: once(() => heightsOf(parent)),
		outermost: outermostOf(profile.fn, frame, size),
		extents: inOrder ? extentsOf(parent, leaf) : null,
	};
}
