// Draws a crowded graph. Each row of boxes is first one line of pixels, which is
// then stretched to the row's height: a box costs no call to the browser.

import { cssColor } from "./colors.js";
import { html, setAttributes } from "./dom.js";
import { LABEL_PADDING, baselineOf } from "./shapes.js";

/** @import { Settings } from "../model/settings.js" */
/** @import { Look } from "./shapes.js" */

/** A canvas shrinks only when its rows need less than this share of it. */
const SNUG = 0.3;

/**
 * Sizes a canvas in CSS pixels, with a pixel for each of the device's.
 * @param {HTMLCanvasElement} canvas
 * @param {{ width: number, height: number }} size
 */
export function fitCanvas(canvas, size) {
	const ratio = window.devicePixelRatio;
	const [width, height] = [size.width, size.height].map((length) => Math.max(Math.ceil(length * ratio), 1));
	if (canvas.width !== width || canvas.height !== height) setAttributes(canvas, { width, height });
	canvas.style.width = `${width / ratio}px`;
	canvas.style.height = `${height / ratio}px`;
	return ratio;
}

/**
 * A colour as four bytes of ImageData, on a little-endian machine.
 * @param {number} color
 */
function pixelOf(color) {
	return 0xff000000 | ((color & 255) << 16) | (color & 0xff00) | (color >> 16);
}

export class BoxCanvas {
	/** @param {Settings} settings */
	constructor(settings) {
		this.settings = settings;
		this.element = html("canvas");
		this.pen = /** @type {CanvasRenderingContext2D} */ (this.element.getContext("2d", { alpha: false }));
		this.lines = html("canvas");
		this.image = new ImageData(1, 1);
		this.pixels = new Int32Array(1);
		this.ratio = 1;
		/** In CSS pixels. */
		this.height = 0;
		/** @type {boolean | null} Of the pen's font, which is slow to set. */
		this.italic = null;
		/** Of the pen, likewise. */
		this.color = "";
	}

	/**
	 * @param {{ width: number, height: number }} size
	 * @param {number} rows
	 * @param {number} paper
	 */
	clear(size, rows, paper) {
		// A new size is slow to make, so a canvas that is too high often stays.
		if (size.height > this.height || size.height < this.height * SNUG) this.height = size.height;
		this.ratio = fitCanvas(this.element, { width: size.width, height: this.height });
		const { width } = this.element;
		if (this.image.width !== width || this.image.height !== rows) {
			setAttributes(this.lines, { width, height: rows });
			this.image = new ImageData(width, rows);
			this.pixels = new Int32Array(this.image.data.buffer);
		}
		this.pixels.fill(pixelOf(paper));
	}

	/**
	 * Colours the nearest whole pixels of a row, and at least one.
	 * @param {number} line The row, from the top.
	 * @param {number} x
	 * @param {number} width
	 * @param {number} color
	 */
	span(line, x, width, color) {
		const { ratio, pixels, image } = this;
		const left = Math.min(Math.round(x * ratio), image.width - 1);
		const right = Math.min(Math.max(Math.round((x + width) * ratio), left + 1), image.width);
		const pixel = pixelOf(color);
		for (let at = line * image.width + left, end = at + right - left; at < end; at++) pixels[at] = pixel;
	}

	/**
	 * Puts the rows on the canvas. What is drawn afterwards lies over them.
	 * @param {number} rowHeight
	 * @param {number} boxHeight
	 * @param {number} paper
	 */
	stretch(rowHeight, boxHeight, paper) {
		const { pen, ratio, image, lines } = this;
		lines.getContext("2d", { alpha: false })?.putImageData(image, 0, 0);
		pen.resetTransform();
		pen.imageSmoothingEnabled = false;
		pen.fillStyle = this.color = cssColor(paper);
		for (let line = 0; line < image.height; line++) {
			const [top, bottom, next] = [0, boxHeight, rowHeight].map((y) => Math.round((line * rowHeight + y) * ratio));
			pen.drawImage(lines, 0, line, image.width, 1, 0, top, image.width, bottom - top);
			pen.fillRect(0, bottom, image.width, next - bottom + 1);
		}
		pen.fillRect(0, Math.round(image.height * rowHeight * ratio), image.width, this.element.height);
		pen.setTransform(ratio, 0, 0, ratio, 0, 0);
		pen.strokeStyle = this.settings.strokeColor;
		this.italic = null;
	}

	/** @param {string} color */
	setColor(color) {
		if (color !== this.color) this.pen.fillStyle = this.color = color;
	}

	/**
	 * @param {number} x
	 * @param {number} y
	 * @param {number} width
	 * @param {number} height
	 */
	fill(x, y, width, height) {
		const left = this.snap(x);
		const top = this.snap(y);
		this.pen.fillRect(left, top, this.snap(x + width) - left, this.snap(y + height) - top);
	}

	/** @param {number} at Goes to the nearest edge of a device's pixel. */
	snap(at) {
		return Math.round(at * this.ratio) / this.ratio;
	}

	/**
	 * Draws all of a box but its colour: the outline, the mark and the label.
	 * @param {Look} look
	 */
	decorate(look) {
		const { pen, settings } = this;
		const { x, y, width, height, ink, text, mark, italic } = look;
		if (settings.strokeColor) pen.strokeRect(x, y, width, height);
		if (mark) {
			const [dash, step] = mark === "i" ? [2, 5] : [width, width];
			this.setColor(`${ink}8`);
			for (let at = 1; at < width - 1; at += step)
				this.fill(x + at, y + height - 1.5, Math.min(dash, width - 1 - at), 1.5);
		}
		if (!text) return;
		if (italic !== this.italic) pen.font = `${italic ? "italic " : ""}${settings.labelSize}px ${settings.font}`;
		this.italic = italic;
		this.setColor(ink);
		pen.fillText(text, x + LABEL_PADDING, baselineOf(look, settings));
	}
}
