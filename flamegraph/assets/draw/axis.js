// The marks of a time axis, at round numbers of seconds.

import { html } from "./dom.js";
import { formatMoment } from "../model/format.js";

/** @import { Span } from "../model/samples.js" */

const LEAST_PIXELS = 90;

/**
 * @param {HTMLElement} element
 * @param {Span} span
 * @param {number} width In pixels.
 */
export function drawAxis(element, { from, to }, width) {
	const least = Math.max(((to - from) * LEAST_PIXELS) / Math.max(width, 1), 1);
	const power = 10 ** Math.floor(Math.log10(least));
	const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
	const marks = [];
	for (let time = Math.ceil(from / step) * step; time < to; time += step) {
		const x = ((time - from) / (to - from)) * width;
		const mark = html("span", {}, x > width - LEAST_PIXELS / 2 ? "" : formatMoment(time, step));
		mark.style.left = `${x}px`;
		marks.push(mark);
	}
	element.replaceChildren(...marks);
}
