// Which boxes a pane shows, and where.

import { pathTo } from "../model/view.js";

/** @import { Box, View } from "../model/view.js" */

/**
 * @typedef {object} Placed
 * @property {Box} box
 * @property {number} x
 * @property {number} width
 * @property {Box[] | null} run Set when this stands for neighbours that are
 *   each too narrow; leaving a gap would read as their parent's own time.
 *
 * @typedef {object} Window
 * @property {number} width In pixels.
 * @property {number} first The rows to fill.
 * @property {number} last
 * @property {number} narrowest In pixels.
 * @property {boolean} runs Whether to gather what is narrower into runs.
 */

/**
 * @param {View} view
 * @param {Box} zoom
 * @param {Window} window
 */
export function placeBoxes(view, zoom, { width, first, last, narrowest, runs }) {
	const { side } = view;
	const scale = width / zoom[side];
	/** @type {Placed[]} */
	const placed = pathTo(zoom).slice(first, last + 1).map((box) => ({ box, x: 0, width, run: null }));
	const pending = zoom[side] > 0 ? [zoom] : [];

	for (let parent = pending.pop(); parent; parent = pending.pop()) {
		if (parent.depth >= last) continue;
		/** @type {Placed | null} */
		let open = null;
		for (const box of view.children(parent)) {
			if (box[side] === 0) continue;
			const x = (box.start - zoom.start) * scale;
			const size = box[side] * scale;
			const wide = size >= narrowest * (1 - 1e-9);
			if (wide) pending.push(box);
			if (box.depth < first) continue;
			if (wide) {
				placed.push({ box, x, width: size, run: null });
				open = null;
			} else if (open?.run && x - open.x - open.width < 0.01) {
				open.run.push(box);
				open.width += size;
			} else if (runs) {
				placed.push((open = { box, x, width: size, run: [box] }));
			}
		}
	}
	return placed;
}

/**
 * The box under a point, however narrow.
 * @param {Placed[]} placed
 * @param {View} view
 * @param {number} row
 * @param {number} x
 */
export function boxUnder(placed, view, row, x) {
	const hit = placed.find((p) => p.box.depth === row && x >= p.x && x < p.x + p.width);
	if (!hit?.run) return hit?.box ?? null;
	const weight = hit.run.reduce((sum, box) => sum + box[view.side], 0);
	const at = hit.box.start + ((x - hit.x) / hit.width) * weight;
	return hit.run.find((box) => at < box.start + box[view.side]) ?? hit.box;
}
