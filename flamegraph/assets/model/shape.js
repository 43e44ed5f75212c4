// The call tree after the reader's edits, without weights. Nodes are in
// preorder and a parent's index is below its children's, so nothing recurses.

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
 * Parents come before their children in the result, which is in preorder unless
 * nodes were merged.
 * @param {Profile} profile
 * @param {Edit[]} edits
 * @param {boolean} merge Whether siblings with the same frame become one node.
 * @returns {Nodes}
 */
function applyEdits({ fn, ids, stacks }, edits, merge) {
	const total = stacks.parent.length;
	const actions = new Uint8Array(fn.length);
	for (const { action, name } of edits) actions[fn[ids.get(name) ?? -1]] = ACTION_CODES[action];
	const [parent, frame, moved] = [0, 1, 2].map(() => new Int32Array(total));
	/** A hash table of the nodes, by parent and frame. */
	const slots = new Int32Array(merge ? 2 << (32 - Math.clz32(total)) : 1);
	const mask = slots.length - 1;
	let count = 1;

	frame[0] = stacks.frame[0];
	for (let old = 1; old < total; old++) {
		const caller = moved[stacks.parent[old]];
		const name = stacks.frame[old];
		const action = actions[fn[name]];
		if (caller < 0 || action) {
			moved[old] = action === ACTION_CODES.hide ? caller : -1;
			continue;
		}
		// Most nodes are only children, and the first probe for those stays in the cache.
		let slot = (2 * caller) & mask;
		const step = (Math.imul(name + 1, 0x9e3779b1) >>> 6) | 1;
		while (slots[slot] && (parent[slots[slot]] !== caller || frame[slots[slot]] !== name)) slot = (slot + step) & mask;
		moved[old] = slots[slot] || count;
		if (slots[slot]) continue;
		if (merge) slots[slot] = count;
		parent[count] = caller;
		frame[count++] = name;
	}
	return { parent: parent.subarray(0, count), frame: frame.subarray(0, count), moved };
}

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
 * @param {Nodes} nodes
 * @returns {Nodes}
 */
function toPreorder({ parent, frame, moved }) {
	const count = parent.length;
	/** A node's size until it is placed, and then the place of its next child. */
	const next = sizesOf(parent);
	const [place, newParent, newFrame] = [0, 1, 2].map(() => new Int32Array(count));
	next[0] = 1;
	newFrame[0] = frame[0];
	for (let node = 1; node < count; node++) {
		const at = (place[node] = next[parent[node]]);
		next[parent[node]] += next[node];
		next[node] = at + 1;
		newParent[at] = place[parent[node]];
		newFrame[at] = frame[node];
	}
	for (let old = 0; old < moved.length; old++) if (moved[old] > 0) moved[old] = place[moved[old]];
	return { parent: newParent, frame: newFrame, moved };
}

/**
 * @param {Profile} profile
 * @param {Edit[]} edits
 * @param {boolean} merge
 * @returns {Nodes}
 */
function nodesOf(profile, edits, merge) {
	const { parent, frame, place } = profile.stacks;
	const hasTwins = profile.ordered || place !== null || edits.some(({ action }) => action === "hide");
	if (merge && hasTwins) return toPreorder(applyEdits(profile, edits, true));
	if (edits.length) return applyEdits(profile, edits, false);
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
 * @param {Profile} profile
 * @param {Edit[]} edits
 * @param {boolean} inOrder Whether to keep the order of a flame chart's lines.
 */
export function buildShape(profile, edits, inOrder) {
	const { fn, stacks } = profile;
	const { parent, frame, moved } = nodesOf(profile, edits, !inOrder);
	const count = parent.length;
	const size = sizesOf(parent);
	/** By stack: its node, or -1 if it is dropped. */
	const leaf = new Int32Array(stacks.leaf.length);
	for (let stack = 0; stack < leaf.length; stack++) leaf[stack] = moved[stacks.leaf[stack]];

	const depth = new Int32Array(count);
	/** Whether no caller is the same function: recursion must count once. */
	const outermost = new Uint8Array(count);
	const coveredUntil = new Int32Array(fn.length);
	let deepest = 0;
	for (let node = 0; node < count; node++) {
		if (node) depth[node] = depth[parent[node]] + 1;
		if (depth[node] > deepest) deepest = depth[node];
		const name = fn[frame[node]];
		if (node < coveredUntil[name]) continue;
		coveredUntil[name] = node + size[node];
		outermost[node] = 1;
	}
	return {
		profile, parent, frame, moved, leaf, size, depth, deepest, outermost,
		extents: inOrder ? extentsOf(parent, leaf) : null,
	};
}
