// One box, as an SVG element or on a canvas. The two must look alike.

import { html, setAttributes, svg } from "./dom.js";

/** @import { Settings } from "../model/data.js" */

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
function baselineOf({ y, height }, { fontSize }) {
	return Math.round(y + height / 2 + 0.35 * fontSize);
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

export class BoxCanvas {
	/** @param {Settings} settings */
	constructor(settings) {
		this.settings = settings;
		this.element = html("canvas");
		this.pen = /** @type {CanvasRenderingContext2D} */ (this.element.getContext("2d", { alpha: false }));
		this.ratio = 1;
		/** @type {boolean | null} Of the pen's font, which is slow to set. */
		this.italic = null;
	}

	/**
	 * @param {{ width: number, height: number }} size
	 * @param {string} paper
	 */
	clear(size, paper) {
		const { element, pen } = this;
		const ratio = (this.ratio = window.devicePixelRatio);
		const [width, height] = [size.width, size.height].map((length) => Math.ceil(length * ratio));
		if (element.width !== width || element.height !== height) setAttributes(element, { width, height });
		element.style.width = `${width / ratio}px`;
		element.style.height = `${height / ratio}px`;
		this.italic = null;
		pen.setTransform(ratio, 0, 0, ratio, 0, 0);
		pen.strokeStyle = this.settings.strokeColor;
		this.fill(paper, 0, 0, width / ratio, height / ratio);
	}

	/**
	 * Fills whole device pixels, which is sharper and faster, unless that could
	 * leave nothing.
	 * @param {string} color
	 * @param {number} x
	 * @param {number} y
	 * @param {number} width
	 * @param {number} height
	 */
	fill(color, x, y, width, height) {
		const { pen, ratio } = this;
		const left = Math.round(x * ratio);
		const top = Math.round(y * ratio);
		const across = Math.round((x + width) * ratio) - left;
		const down = Math.round((y + height) * ratio) - top;
		pen.fillStyle = color;
		if (width < 1) pen.fillRect(x, top / ratio, width, down / ratio);
		else pen.fillRect(left / ratio, top / ratio, across / ratio, down / ratio);
	}

	/** @param {Look} look */
	box(look) {
		const { pen, settings } = this;
		const { x, y, width, height, ink, text, mark, italic } = look;
		this.fill(look.fill, x, y, width, height);
		if (settings.strokeColor) pen.strokeRect(x, y, width, height);
		if (mark) {
			const [dash, step] = mark === "i" ? [2, 5] : [width, width];
			for (let at = 1; at < width - 1; at += step)
				this.fill(`${ink}8`, x + at, y + height - 1.5, Math.min(dash, width - 1 - at), 1.5);
		}
		if (!text) return;
		if (italic !== this.italic) pen.font = `${italic ? "italic " : ""}${settings.fontSize}px ${settings.font}`;
		this.italic = italic;
		pen.fillStyle = ink;
		pen.fillText(text, x + LABEL_PADDING, baselineOf(look, settings));
	}
}
