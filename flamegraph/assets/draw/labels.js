// Fits names into boxes, by measuring them in the font that they will have.

import { html } from "./dom.js";
import { cutRight, shorten } from "../model/shorten.js";

/** @import { Settings } from "../model/settings.js" */

/** A cut name needs three characters and its ellipsis to say anything. */
const FEWEST_COLUMNS = 4;

export class Labels {
	/**
	 * @param {Settings} settings
	 * @param {number} size Of the font.
	 */
	constructor(settings, size) {
		this.settings = settings;
		this.fit = settings.cutRight ? cutRight : shorten;
		/** @type {Map<string, string[]>} Labels by name and by room. */
		this.known = new Map();
		/** The width of each ASCII character, and last the ellipsis's. */
		this.advances = new Float64Array(128);
		this.ruler = /** @type {CanvasRenderingContext2D} */ (html("canvas").getContext("2d"));
		this.ruler.font = `${size}px sans-serif`;
		// A family that CSS cannot parse changes nothing.
		this.ruler.font = `${size}px ${settings.font}`;
		const sample = "std::vector::push_back";
		/** A little narrow, so that the first try is rather too long than too short. */
		this.column = settings.fontWidth * size ||
			(0.92 * this.ruler.measureText(sample).width) / sample.length;
	}

	/** @param {string} text */
	widthOf(text) {
		if (this.settings.fontWidth) return text.length * this.column;
		if (/[^ -~\u2026]/.test(text)) return this.ruler.measureText(text).width;
		// Adding up is far faster than shaping, and kerning hardly ever widens.
		let width = 0;
		for (let i = 0; i < text.length; i++)
			width += this.advances[Math.min(text.charCodeAt(i), 127)] ||= this.ruler.measureText(text[i]).width;
		return width;
	}

	/**
	 * @param {string} name
	 * @param {number} pixels
	 * @returns {string} Empty when too little would show.
	 */
	label(name, pixels) {
		const room = Math.floor(pixels);
		if (name.length > FEWEST_COLUMNS && room < FEWEST_COLUMNS * this.column) return "";
		let labels = this.known.get(name);
		if (!labels) this.known.set(name, (labels = []));
		return (labels[room] ??= this.search(name, room));
	}

	/**
	 * @param {string} name
	 * @param {number} pixels
	 */
	search(name, pixels) {
		let columns = Math.floor(pixels / this.column);
		while (columns >= FEWEST_COLUMNS) {
			const text = this.fit(name, columns);
			const width = this.widthOf(text);
			if (width <= pixels) return text;
			columns = Math.min(text.length - 1, Math.round((text.length * pixels) / width));
		}
		const short = name.length <= FEWEST_COLUMNS;
		return short && this.widthOf(name) <= pixels ? name : "";
	}
}
