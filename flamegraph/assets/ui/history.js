// The browser's history. It has an entry for each zoom and each view, so Back and
// Escape undo the same things; all other changes rewrite the current entry.

/** @import { State } from "../model/state.js" */

const LONGEST_TRAIL = 100;
/** A browser that has forgotten the entries does not say so. */
const TRAVERSAL_MS = 1000;
/** Browsers ration history: past a burst, the address waits for a pause. */
const BURST = { writes: 40, ms: 5000, pauseMs: 200 };

export class Trail {
	constructor() {
		/** @type {Partial<State>[]} The places of the earlier entries, oldest first. */
		this.places = [];
		/** @type {(() => void)[]} Writes that wait for a step back to finish. */
		this.queue = [];
		/** The timer of that step, or 0. */
		this.traversal = 0;
		/** @type {{ timer: number, write: () => void } | null} */
		this.delayed = null;
		this.burst = { start: 0, writes: 0 };
	}

	/** @returns {boolean} Whether the current entry is one of ours. */
	read() {
		const ours = Array.isArray(history.state);
		this.places = ours ? history.state : [];
		return ours;
	}

	/**
	 * @param {"pushState" | "replaceState"} method
	 * @param {string} fragment
	 */
	writer(method, fragment) {
		const { places } = this;
		return () => {
			try {
				history[method](places, "", fragment || location.hash ? `#${fragment}` : undefined);
			} catch {
				// A sandboxed frame has no history.
			}
		};
	}

	/** @param {() => void} [write] */
	run(write) {
		if (this.delayed) this.queue.push(this.delayed.write);
		this.cancelDelayed();
		if (write) this.queue.push(write);
		while (!this.traversal && this.queue.length) this.queue.shift()?.();
	}

	cancelDelayed() {
		clearTimeout(this.delayed?.timer);
		this.delayed = null;
	}

	/**
	 * @param {Partial<State>} from The place that is left.
	 * @param {string} fragment
	 */
	push(from, fragment) {
		this.places = [...this.places.slice(-LONGEST_TRAIL), from];
		this.run(this.writer("pushState", fragment));
	}

	/** @param {string} fragment */
	replace(fragment) {
		const write = this.writer("replaceState", fragment);
		const now = performance.now();
		if (now - this.burst.start > BURST.ms) this.burst = { start: now, writes: 0 };
		this.cancelDelayed();
		if (++this.burst.writes <= BURST.writes) this.run(write);
		else this.delayed = { timer: setTimeout(() => this.run(), BURST.pauseMs), write };
	}

	/**
	 * Goes back, with no effect on the page. In a frame the history is shared with
	 * the page around it, so there only the trail is cut.
	 * @param {number} count
	 */
	pop(count) {
		this.places = this.places.slice(0, -count);
		if (window.top !== window) return;
		this.run(() => {
			this.traversal = setTimeout(() => this.arrived(), TRAVERSAL_MS);
			history.go(-count);
		});
	}

	/** @returns {boolean} Whether it was `pop` that moved to another entry. */
	arrived() {
		if (!this.traversal) {
			this.cancelDelayed();
			return false;
		}
		clearTimeout(this.traversal);
		this.traversal = 0;
		this.run();
		return true;
	}
}
