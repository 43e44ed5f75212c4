// Decides which frame the pointer means. That is the one under it, except:
// - after a click, the clicked one, until the pointer really moves, although the
//   zoom may have scrolled another frame under it;
// - on its way down to the buttons, the one that it set out from.

/** @import { App, Subject } from "./app.js" */

/** A pointer that stays within this many pixels for this long is at rest. */
const REST = { pixels: 4, ms: 250 };
const CLICK_SLACK_PIXELS = 12;

/**
 * @param {MouseEvent} a
 * @param {MouseEvent} b
 */
function distance(a, b) {
	return Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
}

export class Pointer {
	/** @param {App} app */
	constructor(app) {
		this.app = app;
		/** @type {(() => Subject | null) | null} Finds what is under it, while it is in a pane. */
		this.find = null;
		/** @type {MouseEvent | null} The last move of more than a few pixels. */
		this.last = null;
		/** @type {MouseEvent | null} The click that it has not moved away from. */
		this.click = null;
		/** @type {Subject | null} Where its way down began. */
		this.origin = null;
	}

	/** @param {MouseEvent} event */
	track(event) {
		const { last } = this;
		if (last && distance(event, last) < REST.pixels) return true;
		if (last && event.timeStamp - last.timeStamp >= REST.ms) this.origin = this.app.hovered;
		this.last = event;
		return last !== null && event.clientY > last.clientY - REST.pixels / 2;
	}

	/**
	 * @param {MouseEvent} event
	 * @param {() => Subject | null} find
	 */
	moved(event, find) {
		this.find = find;
		if (event.buttons || (this.click && distance(event, this.click) < CLICK_SLACK_PIXELS)) return;
		this.click = null;
		const descends = this.track(event);
		this.app.hover(find());
		if (!descends) this.origin = this.app.hovered;
	}

	/** @param {MouseEvent} event */
	left(event) {
		const descends = this.track(event);
		this.find = this.click = null;
		if (!descends) this.last = this.origin = null;
		this.app.hover(this.origin);
	}

	scrolled() {
		if (!this.find || this.click) return;
		this.app.hover(this.find());
		this.origin = this.app.hovered;
	}

	/**
	 * @param {MouseEvent} event
	 * @param {Subject} subject
	 */
	clicked(event, subject) {
		// The second half of a double click.
		if (event.detail > 1) return;
		this.app.zoomTo(this.click && this.app.hovered ? this.app.hovered : subject, true);
		this.click = event;
		this.app.hover(this.app.selected);
	}

	/** The keys or a change of the graph take over, until the pointer moves again. */
	release() {
		this.find = this.click = this.last = this.origin = null;
		this.app.hovered = null;
	}
}
