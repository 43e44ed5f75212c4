// A scrolling list of rows of one height, of which only those in the window exist.

import { html } from "./dom.js";

/** Browsers cannot make an element much taller. Longer lists scroll faster. */
const MOST_PIXELS = 4e6;

export class Rows {
	/**
	 * @param {HTMLElement} scroller
	 * @param {HTMLElement} content Holds the rows, and stays in the window.
	 * @param {{ row: number, heading: number }} heights In pixels.
	 * @param {() => void} draw Fills `content` with the rows from `first` on.
	 */
	constructor(scroller, content, heights, draw) {
		this.scroller = scroller;
		this.heights = heights;
		this.draw = draw;
		this.count = 0;
		this.first = 0;
		/** How many rows fit the window whole. */
		this.fit = 1;
		this.track = html("div", { class: "pep-track" }, html("div", { class: "pep-sticky" }, content));
		scroller.append(this.track);
		scroller.addEventListener("scroll", () => {
			const first = Math.round(scroller.scrollTop / this.pixelsPerRow()) || 0;
			if (first === this.first || !scroller.isConnected) return;
			this.first = first;
			draw();
		});
	}

	pixelsPerRow() {
		return (this.scroller.scrollHeight - this.scroller.clientHeight) / Math.max(this.count - this.fit, 1);
	}

	/**
	 * Sets the length, and scrolls back to `first` as far as that allows.
	 * @param {number} count
	 */
	setCount(count) {
		const { row, heading } = this.heights;
		this.count = count;
		this.track.style.height = `${Math.min(count * row + heading, MOST_PIXELS)}px`;
		this.fit = Math.max(Math.floor((this.scroller.clientHeight - heading) / row), 1);
		this.scrollTo(this.first);
	}

	/** @param {number} first */
	scrollTo(first) {
		this.first = Math.max(Math.min(first, this.count - this.fit), 0);
		this.scroller.scrollTop = this.first * this.pixelsPerRow();
		this.draw();
	}

	/** @param {number} index */
	reveal(index) {
		if (index < this.first || index >= this.first + this.fit) this.scrollTo(index < this.first ? index : index - this.fit + 1);
	}

	/**
	 * The items of the rows in the window.
	 * @template T
	 * @param {T[]} items
	 */
	shown(items) {
		return items.slice(this.first, this.first + this.fit + 1);
	}
}
