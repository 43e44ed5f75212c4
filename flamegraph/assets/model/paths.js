// A zoomed box as the URL names it: the frames above the root, each after a ";".
// Hidden frames are named too, so the zoom stays when they are restored.

/** @import { State } from "./state.js" */
/** @import { View } from "./view.js" */

/**
 * The frames of one of the file's stacks that goes through a box, in the view's
 * direction, from just past the view's root.
 * @param {View} view
 * @param {number} box
 */
function framesThrough(view, box) {
	const { shape: { moved, profile: { stacks, fn } }, stacks: weights, total } = view.tree;
	const itemWeights = (view.sources?.weights ?? total)[view.side];
	const item = view.itemsOf(box).reduce((best, other) => (itemWeights[other] > itemWeights[best] ? other : best));
	const node = view.sources ? view.sources.node[item] : item;
	const end = node + view.tree.shape.size[node];
	let heaviest = view.sources && view.fn < 0 ? item : -1;
	if (heaviest < 0)
		for (let stack = 0, byStack = weights[view.side]; stack < stacks.leaf.length; stack++) {
			const leaf = moved[stacks.leaf[stack]];
			if (leaf >= node && leaf < end && (heaviest < 0 || byStack[stack] > byStack[heaviest])) heaviest = stack;
		}

	const frames = [];
	for (let at = stacks.leaf[heaviest]; at > 0; at = stacks.parent[at]) frames.push(stacks.frame[at]);
	const root = frames.map((frame) => fn[frame]).lastIndexOf(view.fn);
	if (view.sources) return frames.slice(root + 1);
	return frames.slice(0, root < 0 ? frames.length : root).reverse();
}

/**
 * @param {View} view
 * @param {State} state
 */
function hiddenFunctions({ tree: { shape: { profile } } }, { edits }) {
	return new Set(edits.filter(({ action }) => action === "hide").map(({ name }) => profile.fn[profile.ids.get(name) ?? -1]));
}

/**
 * @param {View} view
 * @param {State} state
 * @param {number} box
 */
export function pathOf(view, state, box) {
	const { frames, fn } = view.tree.shape.profile;
	const hidden = hiddenFunctions(view, state);
	let path = view.pathTo(box).slice(1).map((at) => view.frame[at]);
	if (hidden.size && box) {
		let shown = 0;
		path = framesThrough(view, box).filter((frame) => (hidden.has(fn[frame]) ? shown : shown++) < view.depth[box]);
	}
	return path.map((frame) => `;${frames[frame].id}`).join("");
}

/**
 * The box at a path, or the last one on the way that this view has.
 * @param {View} view
 * @param {State} state
 * @param {string} path
 * @returns {{ box: number, missing: string }} With the name that was not found.
 */
export function boxAt(view, state, path) {
	const { ids, fn } = view.tree.shape.profile;
	const hidden = hiddenFunctions(view, state);
	const [from, to = Infinity] = state.at.split("-").map(Number);
	const overlaps = (/** @type {number[]} */ [first, last]) => first <= to && last >= from;
	let box = 0;
	for (const name of path.split(";").slice(1)) {
		const frame = ids.get(name) ?? -1;
		if (hidden.has(fn[frame])) continue;
		let child = view.children(box);
		for (; child < view.end[box]; child++)
			if (view.frame[child] === frame && view.weight(child) > 0 && (view.order !== "time" || overlaps(view.linesOf(child)))) break;
		if (child === view.end[box]) return { box, missing: name };
		box = child;
	}
	return { box, missing: "" };
}
