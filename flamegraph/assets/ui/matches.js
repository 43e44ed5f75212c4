// Steps from one match of the search to the next, through every graph of the view.

/** @import { App, Subject } from "./app.js" */

export class Matches {
	/** @param {App} app */
	constructor(app) {
		this.app = app;
		/** "2 of 3", once the reader has stepped to a match. */
		this.position = "";
		/** @type {unknown[]} What that was counted for. */
		this.counted = [];
	}

	basis() {
		const { search, views, chart, state } = this.app.model;
		return [search, views[0], chart, state.threads];
	}

	/** Forgets the position if the matches are no longer the same. */
	check() {
		if (this.basis().some((part, i) => part !== this.counted[i])) this.position = "";
	}

	/**
	 * @param {Subject} from
	 * @param {1 | -1} direction
	 */
	next(from, direction) {
		const { graphs } = this.app.stage;
		const start = graphs.findIndex((graph) => graph === from.graph);
		// The first step may land on the box that is chosen only by default.
		const fromEnd = !this.position && !from.box && !from.call;
		for (let i = 0; i <= graphs.length; i++) {
			const match = graphs[(start + i) % graphs.length].stepMatch(i || fromEnd ? null : from, direction);
			if (match) return match;
		}
		return null;
	}

	/** @param {Subject} match */
	positionOf(match) {
		let [number, count, more] = [0, 0, false];
		for (const graph of this.app.stage.graphs) {
			const counted = graph.countMatches(match);
			if (counted.number && !more) number = count + counted.number;
			count += counted.count;
			more ||= counted.more;
		}
		return `${number ? number.toLocaleString("en-US") : "One"} of ${count.toLocaleString("en-US")}${more ? "+" : ""}`;
	}

	/** @param {1 | -1} direction */
	step(direction) {
		const { app } = this;
		const { table } = app.stage;
		if (!app.model.search) return;
		if (app.selected.graph) {
			const match = this.next(app.selected, direction);
			if (!match) return;
			const zoom = match.graph?.zoomShowing(match);
			if (zoom) app.go(zoom, "match");
			app.select(match, true);
			this.position = this.positionOf(match);
		} else if (table.functions.length) {
			const { length } = table.functions;
			const index = (Math.max(table.functions.indexOf(table.current), direction > 0 ? -1 : 0) + direction + length) % length;
			table.choose(index);
			this.position = `${index + 1} of ${length}`;
		}
		this.counted = this.basis();
		app.toolbar.search.update();
	}
}
