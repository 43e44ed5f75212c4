// One box as an SVG element. canvas.js must draw one alike.

import { svg } from "./dom.js";

/** @import { Settings } from "../model/settings.js" */

/**
 * @typedef {object} Look
 * @property {number} x
 * @property {number} y
 * @property {number} width
 * @property {number} height
 * @property {string} fill
 * @property {string} ink For the text and the mark.
 * @property {string} text
 * @property {boolean} italic
 * @property {string} mark "k", "i" or "".
 */

export const LABEL_PADDING = 4;

/**
 * Copies the attributes that --nameattr gave, which flamegraph has vetted.
 * @template {Element} E
 * @param {E} element
 * @param {Element | undefined} from
 */
function adopt(element, from) {
	for (const { namespaceURI, name, value } of from?.attributes ?? [])
		element.setAttributeNS(namespaceURI, name, value);
	return element;
}

/**
 * The line under a kernel or inlined frame, where colour cannot tell.
 * @param {string} kind
 * @param {number} x
 * @param {number} bottom
 * @param {number} width
 * @param {string} ink
 */
export function markOf(kind, x, bottom, width, ink) {
	return svg("path", {
		d: `M${x} ${bottom - 0.75}h${width}`,
		stroke: ink,
		"stroke-opacity": 0.55,
		"stroke-width": 1.5,
		"stroke-dasharray": kind === "i" ? "2 3" : "none",
	});
}

/**
 * @param {Look} look
 * @param {Settings} settings
 */
export function baselineOf({ y, height }, { labelSize }) {
	return Math.round(y + height / 2 + 0.35 * labelSize);
}

/**
 * @param {Look} look
 * @param {string} tooltip
 * @param {Settings} settings
 * @param {number} frame
 */
export function boxElement(look, tooltip, settings, frame) {
	const { x, y, width, height, fill, ink, text, mark } = look;
	const extra = settings.attributes.get(frame);
	const rect = svg("rect", { x, y, width, height, rx: width > 6 ? 2 : 0, fill });
	const group = adopt(svg("g", {}, svg("title", {}, tooltip), rect), extra?.group);
	if (settings.strokeColor) rect.setAttribute("stroke", settings.strokeColor);
	if (mark) group.append(markOf(mark, x + 1, y + height, width - 2, ink));
	if (text) {
		const label = svg("text", { x: x + LABEL_PADDING, y: baselineOf(look, settings), fill: ink }, text);
		if (look.italic) label.setAttribute("font-style", "italic");
		group.append(label);
	}
	return extra?.link ? adopt(svg("a", {}, group), extra.link) : group;
}
