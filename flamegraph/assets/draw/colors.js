// The colour of each box. Colours by name come from flamegraph; those that
// depend on the view are worked out here, on the ramps of lib/view/color.c.

/** @import { Settings } from "../model/settings.js" */

const GROWN = 0xf0703c;
const SHRUNK = 0x4a9be0;
const NARROW = 0xfbe9b4;
const WIDE = 0xee5f4a;
const UNCHANGED = { light: 0xe2e0dc, dark: 0x44464c };
const RUN_GREY = 0x8c8880;
/** As in page.css. */
const DARK_PAPER = 0x191a1d;

/** @param {string} hex With or without "#". */
export function parseColor(hex) {
	return parseInt(hex.slice(-6), 16);
}

/** @type {Map<number, string>} Reused, since a canvas parses each new string anew. */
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
export function mix(from, to, share) {
	const step = Math.round(share * 255) / 255;
	let mixed = 0;
	for (let shift = 0; shift < 24; shift += 8)
		mixed |= Math.round(((from >> shift) & 255) * (1 - step) + ((to >> shift) & 255) * step) << shift;
	return mixed;
}

/** By the byte of a channel: its light, from 0 to 1. */
const LINEAR = Float64Array.from({ length: 256 }, (_, byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4);

/**
 * Whether white stands out against a colour more than black does.
 * @param {number} color
 */
export function isDark(color) {
	return 0.2126 * LINEAR[(color >> 16) & 255] + 0.7152 * LINEAR[(color >> 8) & 255] + 0.0722 * LINEAR[color & 255] < 0.179;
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
		/** Of the bar that stands for boxes too narrow to draw. */
		this.run = mix(this.paper, RUN_GREY, 0.35);
		this.frames = list(settings.colors);
		this.wakerFrames = list(settings.wakerColors);
	}

	/**
	 * Dims a colour a little on a dark page.
	 * @param {number} color
	 */
	toned(color) {
		return this.dimmed ? mix(color, this.paper, 0.07) : color;
	}

	/**
	 * A paler colour, for boxes below the zoom or outside the search.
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

	/** @param {number} change From -1, halved, to 1, doubled. */
	ofChange(change) {
		const from = UNCHANGED[this.dark ? "dark" : "light"];
		return mix(from, change > 0 ? GROWN : SHRUNK, Math.abs(change));
	}

	/** @param {number} share */
	ofWidth(share) {
		return this.toned(mix(NARROW, WIDE, Math.sqrt(Math.min(share, 1))));
	}
}
