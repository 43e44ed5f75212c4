// Draws activity over time, for the rows of the time line.

import { activityOf } from "../model/activity.js";
import { fitCanvas } from "./canvas.js";
import { cssColor, mix } from "./colors.js";

/** @import { Colors } from "./colors.js" */
/** @import { Samples, Thread } from "../model/samples.js" */

/**
 * @typedef {{ running: Uint8Array, waiting: Uint8Array }} Marks By stack.
 * @typedef {{ running: Float64Array, waiting: Float64Array }} Levels By column.
 */

export const COLUMN_WIDTH = 2;
const RUNNING = 0xeea06c;
const LIT = 0xd9531e;
const WAITING = 0x8496a3;

/**
 * @param {Samples} samples
 * @param {Thread[]} threads
 * @param {Marks} marks
 * @param {number} columns
 * @returns {Levels}
 */
export function levelsOf(samples, threads, { running, waiting }, columns) {
	const level = (/** @type {Uint8Array} */ marks) =>
		(marks.includes(1) ? activityOf(samples, threads, marks, columns) : new Float64Array(columns));
	return { running: level(running), waiting: level(waiting) };
}

/**
 * Running rises from the bottom, and waiting stands on it in a pale grey.
 * @param {HTMLCanvasElement} canvas
 * @param {{ width: number, height: number }} size
 * @param {Colors} colors
 * @param {object} what
 * @param {Levels} what.all
 * @param {number} what.peak The level that fills the height.
 * @param {Levels | null} what.lit The part to light up.
 * @param {boolean} what.matches Whether that is the search's, or a frame's.
 */
export function drawActivity(canvas, size, colors, { all, peak, lit, matches }) {
	fitCanvas(canvas, size);
	const { width, height } = canvas;
	const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
	const columns = all.running.length;
	/** @type {(color: number, levels: Float64Array, base: Float64Array | null) => void} */
	const bars = (color, levels, base) => {
		pen.fillStyle = cssColor(color);
		pen.beginPath();
		levels.forEach((level, column) => {
			if (!level) return;
			const left = Math.round((column * width) / columns);
			// Any activity at all must show.
			const rise = Math.max(Math.round((level / peak) * height), 1);
			const bottom = Math.max(height - Math.round(((base?.[column] ?? 0) / peak) * height), 0);
			pen.rect(left, bottom - rise, Math.round(((column + 1) * width) / columns) - left, rise);
		});
		pen.fill();
	};
	const strong = matches ? colors.match : LIT;
	pen.clearRect(0, 0, width, height);
	bars(mix(colors.paper, WAITING, 0.28), all.waiting, all.running);
	bars(lit ? colors.faded(RUNNING) : colors.toned(RUNNING), all.running, null);
	if (!lit) return;
	bars(mix(colors.paper, matches ? strong : WAITING, matches ? 0.5 : 0.8), lit.waiting, all.running);
	bars(strong, lit.running, null);
}
