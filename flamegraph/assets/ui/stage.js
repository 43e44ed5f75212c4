// The middle of the page: the graphs of the current view, or the table.

import { html } from "../draw/dom.js";
import { Flame } from "../draw/flame.js";
import { listenForPans } from "./gestures.js";
import { Lanes } from "../draw/lanes.js";
import { Painter } from "../draw/painter.js";
import { boxAt } from "../model/paths.js";
import { Table } from "./table.js";

/** @import { App, Graph } from "./app.js" */

/** Of the lanes' axis and the stage's padding, in pixels. */
const LANES_MARGIN = 36;

export class Stage {
	/** @param {App} app */
	constructor(app) {
		this.app = app;
		/** @type {Graph[]} None for the table. */
		this.graphs = [];
		/** They outlast the panes, since a large canvas is slow to make. */
		this.painters = [new Painter(app), new Painter(app)];
		this.table = new Table(app);
		this.element = html("main");
		/** The view that is mounted. */
		this.kind = "";
		/** A frame of the zoom that the view lacks, or "". */
		this.missing = "";
	}

	/** @returns {Flame[]} */
	get flames() {
		return this.graphs.filter((graph) => graph instanceof Flame);
	}

	mount() {
		const { app, element, painters } = this;
		const { model: { views, chart }, settings: { inverted } } = app;
		const focused = element.contains(document.activeElement);
		const names = views.length > 1 ? ["Callees", "Callers"] : ["Graph"];
		const lanes = chart && new Lanes(app, chart, painters[0]);
		if (lanes) listenForPans(app, lanes);
		this.graphs = lanes ? [lanes] : views.map((view, i) => new Flame(app, view, painters[i], inverted === (i === 1), names[i]));
		for (const graph of this.graphs) graph.pane.scroller.addEventListener("focus", () => app.entered(graph));
		const parts = this.graphs.map((graph, i) => (views.length > 1
			? html("section", { class: graph.pane.rising ? "" : "pep-below" }, html("h2", {}, names[i]), graph.element)
			: graph.element));
		element.replaceChildren(...(parts.length ? (inverted ? parts.reverse() : parts) : [this.table.element]));
		return focused;
	}

	/**
	 * Follows the model, without drawing.
	 * @returns {{ fresh: boolean, refocus: boolean, moved: Flame[] }} Whether boxes
	 *   have new numbers, and the graphs whose zoom has changed.
	 */
	update() {
		const { model } = this.app;
		const { state, views } = model;
		const kind = `${state.view} ${views[0]?.fn}`;
		let fresh = kind !== this.kind;
		const refocus = fresh && this.mount();
		this.kind = kind;
		this.missing = "";
		const moved = this.flames.filter((flame, i) => {
			const depth = flame.view.depth[flame.zoom];
			const previous = flame.view === views[i] ? flame.zoom : -1;
			if (previous < 0) flame.setView(views[i]);
			fresh ||= previous < 0;
			const { box, missing } = boxAt(flame.view, state, i ? state.callers : state.zoom);
			this.missing ||= missing;
			flame.zoom = box;
			return previous < 0 ? flame.view.depth[box] !== depth : box !== previous;
		});
		return { fresh, refocus, moved };
	}

	/** Comes after all that can change the stage's size. */
	draw() {
		const { app: { model: { chart }, timeline }, graphs: [graph] } = this;
		if (graph instanceof Lanes && chart && timeline) graph.arrange(chart, timeline.picked(), this.app.roomForStage() - LANES_MARGIN);
		for (const { pane } of this.graphs) pane.draw();
		if (!graph) this.table.update();
	}

	outline() {
		for (const { pane } of this.graphs) pane.outline();
		if (!this.graphs.length) this.table.outline();
	}

	isZoomed() {
		const { chart, selection } = this.app.model;
		return chart ? selection.hasSpan : this.flames.some(({ zoom }) => zoom > 0);
	}
}
