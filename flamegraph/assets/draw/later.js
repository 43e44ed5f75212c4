// Work that reads the whole profile, put off until the graph is on the screen.

/** A further change within this time replaces the work before it starts. */
const DELAY_MS = 40;

export class Later {
	constructor() {
		this.frame = 0;
		this.timer = 0;
	}

	cancel() {
		cancelAnimationFrame(this.frame);
		clearTimeout(this.timer);
	}

	/** @param {() => void} work Takes the place of any that still waits. */
	run(work) {
		this.cancel();
		this.frame = requestAnimationFrame(() => (this.timer = setTimeout(work, DELAY_MS)));
	}
}
