// Which boxes of a view a pane shows, and where.

/** @import { Found } from "../model/search.js" */
/** @import { View } from "../model/view.js" */
/** @import { Cell } from "./pane.js" */

/**
 * @typedef {object} Window
 * @property {number} width In pixels.
 * @property {number} first The rows to fill.
 * @property {number} last
 * @property {number} narrowest In pixels.
 * @property {boolean} runs Whether to gather what is narrower into runs.
 */

/** In pixels. A narrower run adds its width to the next one on its parent. */
const THINNEST_RUN = 0.3;

/**
 * @param {View} view
 * @param {number} zoom
 * @param {Window} window
 * @param {Found | null} found
 */
export function placeBoxes(view, zoom, { width, first, last, narrowest, runs }, found) {
	const scale = width / view.weight(zoom);
	const left = view.start[zoom];
	const least = narrowest * (1 - 1e-9);
	/** @type {Cell[]} */
	const cells = view.pathTo(zoom).slice(first, last + 1)
		.map((box) => ({ frame: view.frame[box], row: view.depth[box], x: 0, width, box, until: 0, lit: false }));
	const pending = view.weight(zoom) > 0 ? [zoom] : [];

	for (let parent; (parent = pending.pop()) !== undefined;) {
		const row = view.depth[parent] + 1;
		if (row > last) continue;
		let box = view.children(parent);
		const { start, frame } = view;
		const weights = view.side === "after" ? view.after : view.before;
		const end = view.end[parent];
		/** @type {Cell | null} */
		let run = null;
		for (let owed = 0; box < end; box++) {
			const size = weights[box] * scale;
			if (size === 0) continue;
			const x = (start[box] - left) * scale;
			if (size >= least) pending.push(box);
			if (row < first) continue;
			if (size >= least) {
				cells.push({ frame: frame[box], row, x, width: size, box, until: 0, lit: false });
				run = null;
			} else if (runs) {
				const lit = found !== null && found.leadsToMatch(view, box);
				if (run && x - run.x - run.width < 0.01 && (lit === run.lit || (run.lit && run.width < 1))) {
					run.width += size;
					run.until = box + 1;
				} else if ((owed += size) >= THINNEST_RUN || lit) {
					cells.push((run = { frame: -1, row, x: Math.max(x + size - owed, 0), width: owed, box, until: box + 1, lit }));
					owed = 0;
				}
			}
		}
	}
	return cells;
}

/**
 * The box of a run that lies under a point, however narrow.
 * @param {View} view
 * @param {Cell} run
 * @param {number} weight The point, as the weight to its left.
 */
export function boxInRun(view, { box, until }, weight) {
	let found = box;
	for (let at = box; at < until && view.start[at] <= weight; at++) if (view.weight(at) > 0) found = at;
	return found;
}
