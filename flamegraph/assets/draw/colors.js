// The colour of each box. Colours by name come from flamegraph; those that
// depend on the view are worked out here, on the ramps of flamegraph/color.c.

/** @import { Settings } from "../model/data.js" */

const GROWN = 0xf0703c;
const SHRUNK = 0x4a9be0;
const NARROW = 0xfbe9b4;
const WIDE = 0xee5f4a;
const UNCHANGED = { light: 0xe2e0dc, dark: 0x44464c };
/** As in page.css. */
const DARK_PAPER = 0x191a1d;

/** @param {string} hex With or without "#". */
export function parseColor(hex) {
	return parseInt(hex.slice(-6), 16);
}

/** @type {Map<number, string>} A canvas parses a string that it has seen only once. */
const cssColors = new Map();

/** @param {number} color */
export function cssColor(color) {
	let css = cssColors.get(color);
	if (!css) cssColors.set(color, (css = `rgb(${color >> 16},${(color >> 8) & 255},${color & 255})`));
	return css;
}

/**
 * @param {number} from
 * @param {number} to
 * @param {number} share Of the second colour, from 0 to 1.
 */
function mix(from, to, share) {
	const step = Math.round(share * 255) / 255;
	const channel = (/** @type {number} */ shift) =>
		Math.round(((from >> shift) & 255) * (1 - step) + ((to >> shift) & 255) * step) << shift;
	return channel(16) | channel(8) | channel(0);
}

/**
 * Whether white stands out against a colour more than black does.
 * @param {number} color
 */
export function isDark(color) {
	const linear = (/** @type {number} */ c) => (((c & 255) / 255 + 0.055) / 1.055) ** 2.4;
	return 0.2126 * linear(color >> 16) + 0.7152 * linear(color >> 8) + 0.0722 * linear(color) < 0.179;
}

export class Colors {
	/**
	 * @param {Settings} settings
	 * @param {boolean} systemIsDark
	 */
	constructor(settings, systemIsDark) {
		this.settings = settings;
		this.dimmed = settings.followsSystem && systemIsDark;
		this.paper = this.dimmed ? DARK_PAPER : parseColor(settings.background);
		this.dark = isDark(this.paper);
		this.match = parseColor(settings.searchColor);
		const list = (/** @type {string} */ digits) =>
			(digits.match(/.{6}/g) ?? []).map((hex) => this.toned(parseColor(hex)));
		this.frames = list(settings.colors);
		this.wakerFrames = list(settings.wakerColors);
	}

	/**
	 * Takes the glare off a colour on a dark page.
	 * @param {number} color
	 */
	toned(color) {
		return this.dimmed ? mix(color, this.paper, 0.07) : color;
	}

	/**
	 * Moves a colour back, behind what matters now.
	 * @param {number} color
	 */
	faded(color) {
		return mix(color, this.paper, this.dark ? 0.68 : 0.58);
	}

	/**
	 * @param {number} frame
	 * @param {boolean} waker Whether the box stands above a "--" frame.
	 */
	ofFrame(frame, waker) {
		return (waker ? this.wakerFrames : this.frames)[frame];
	}

	/** @param {number} change From -1, the largest fall, to 1. */
	ofChange(change) {
		const from = UNCHANGED[this.dark ? "dark" : "light"];
		return mix(from, change > 0 ? GROWN : SHRUNK, Math.sqrt(Math.min(Math.abs(change), 1)));
	}

	/** @param {number} share */
	ofWidth(share) {
		return this.toned(mix(NARROW, WIDE, Math.sqrt(Math.min(share, 1))));
	}
}
