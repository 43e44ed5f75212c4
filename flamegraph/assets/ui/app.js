// Ties the viewer together: every command changes the state, and the page and
// the URL follow from the state.

import { Colors, cssColor } from "../draw/colors.js";
import { Details } from "./details.js";
import { html } from "../draw/dom.js";
import { Labels } from "../draw/labels.js";
import { Model } from "../model/model.js";
import { Painter } from "../draw/painter.js";
import { Pane } from "../draw/pane.js";
import { Popups } from "./popups.js";
import { NO_ZOOM, fromFragment, initialState, toFragment } from "../model/state.js";
import { Table } from "./table.js";
import { Toolbar } from "./toolbar.js";
import { isWithin } from "../model/view.js";

/** @import { Profile, Settings } from "../model/data.js" */
/** @import { State, ViewName } from "../model/state.js" */
/** @import { Box } from "../model/view.js" */

/**
 * @typedef {{ frame: number, pane?: Pane, box?: Box }} Subject A box, or in the
 *   table a function.
 * @typedef {(typeof NO_ZOOM)[]} Trail The zooms that led to this one.
 */

const LONGEST_TRAIL = 100;
/** Stepping to a match zooms in until it is this wide. */
const READABLE_PIXELS = 24;

export class App {
	/**
	 * @param {Profile} profile
	 * @param {Settings} settings
	 * @param {boolean} systemIsDark
	 */
	constructor(profile, settings, systemIsDark) {
		this.settings = settings;
		this.initial = initialState(profile, settings);
		this.model = new Model(profile, settings, this.initial);
		this.colors = new Colors(settings, systemIsDark);
		this.labels = new Labels(settings);
		/** @type {Trail} */
		this.trail = [];
		/** @type {Subject | null} */
		this.hovered = null;
		/** @type {Subject | null} */
		this.selected = null;
		/** Only the keys and the menu need an outline on the selection. */
		this.showsSelection = false;
		/** @type {Pane[]} */
		this.panes = [];
		/** They outlast the panes, since a large canvas is slow to make. */
		this.painters = [new Painter(this), new Painter(this)];

		this.toolbar = new Toolbar(this);
		this.table = new Table(this);
		this.details = new Details(this);
		this.popups = new Popups(this);
		this.stage = html("main");
		this.element = html("div", { class: settings.width ? "pep-app pep-fixed" : "pep-app" },
			this.toolbar.element, this.stage, this.details.element, this.popups.element);
	}

	/** Shows what the URL says. */
	load() {
		this.trail = Array.isArray(history.state) ? history.state : [];
		this.show(fromFragment(location.hash, this.initial, this.model.profile));
	}

	/**
	 * @param {Partial<State>} changes
	 * @param {{ replace?: boolean }} how Whether Back should skip this step.
	 */
	go(changes, { replace = false } = {}) {
		const state = { ...this.model.state, ...changes };
		if (state.view !== this.model.state.view || state.function !== this.model.state.function) this.trail = [];
		const fragment = toFragment(state, this.initial);
		const same = fragment === toFragment(this.model.state, this.initial);
		try {
			history[replace || same ? "replaceState" : "pushState"](this.trail, "", `#${fragment}`);
		} catch {
			// A sandboxed frame has no history, and Safari rations it.
		}
		this.show(state);
	}

	/** @param {State} state */
	show(state) {
		const { model, element, colors, settings } = this;
		const { tree } = model;
		model.update(state);
		element.classList.toggle("pep-dark", colors.dark);
		element.style.setProperty("--paper", cssColor(colors.paper));
		if (settings.uiColor) element.style.setProperty("--ink", settings.uiColor);
		const fresh = this.mount();

		const moved = this.panes.filter((pane, i) => {
			const previous = pane.zoom;
			pane.zoom = model.boxAt(pane.view, i ? state.callers : state.zoom);
			return pane.zoom !== previous;
		});
		const [pane] = moved.length ? moved : this.panes;
		if (fresh || moved.length || model.tree !== tree) {
			this.hovered = null;
			this.selected = pane ? pane.subject(pane.zoom) : { frame: model.tree.frame[0] };
		}
		this.toolbar.update();
		this.showSubject();
		for (const zoomed of moved) zoomed.reveal(zoomed.zoom.depth, 0.6);
		for (const each of this.panes) each.draw();
		if (!pane) this.table.draw();
	}

	/** @returns {boolean} Whether the stage had to be set anew. */
	mount() {
		const { views } = this.model;
		const { stage, settings: { inverted } } = this;
		if (stage.firstChild && views.length === this.panes.length &&
			this.panes.every((pane, i) => pane.view === views[i])) return false;

		const focused = stage.contains(document.activeElement);
		const names = views.length > 1 ? ["Callees", "Callers"] : ["Graph"];
		this.panes = views.map((view, i) => new Pane(this, view, this.painters[i], inverted === (i === 1), names[i]));
		this.showsSelection = false;
		const parts = this.panes.map((pane, i) => (views.length > 1
			? html("section", { class: pane.rising ? "" : "pep-below" }, html("h2", {}, names[i]), pane.element)
			: pane.element));
		stage.replaceChildren(...(views.length ? (inverted ? parts.reverse() : parts) : [this.table.element]));
		if (focused) (this.panes[0] ?? this.table).element.focus({ preventScroll: true });
		return true;
	}

	resize() {
		for (const pane of this.panes) pane.refresh();
		if (!this.panes.length) this.table.draw();
	}

	focusGraph() {
		(this.selected?.pane ?? this.table).element.focus({ preventScroll: true });
	}

	showSubject() {
		const subject = this.hovered ?? this.selected;
		if (subject) this.details.show(subject);
		for (const part of this.panes.length ? this.panes : [this.table]) part.outline();
	}

	/** @param {Subject | null} subject */
	hover(subject) {
		if (subject?.box === this.hovered?.box && subject?.frame === this.hovered?.frame) return;
		this.hovered = subject;
		this.showSubject();
	}

	/**
	 * @param {Subject} subject
	 * @param {boolean} outlined
	 */
	select(subject, outlined = this.showsSelection) {
		this.selected = subject;
		this.showsSelection = outlined;
		if (outlined) {
			this.hovered = null;
			subject.pane?.reveal(subject.box?.depth ?? 0, 0.1);
		}
		this.showSubject();
	}

	/** @param {(app: App, frame: number) => void} run */
	withSubject(run) {
		const subject = this.hovered ?? this.selected;
		if (subject && this.model.profile.frames[subject.frame].id) run(this, subject.frame);
	}

	/** @param {string} key An arrow. */
	move(key) {
		const { pane, box } = this.hovered ?? this.selected ?? {};
		if (pane && box) this.select(pane.subject(pane.neighbour(box, key) ?? box), true);
		else if (key === "ArrowUp" || key === "ArrowDown") this.table.step(key === "ArrowUp" ? -1 : 1);
		this.focusGraph();
	}

	activate() {
		const { pane, box } = this.hovered ?? this.selected ?? {};
		if (pane && box) this.zoomTo(pane, box);
		else this.withSubject((app, frame) => app.showFunction(frame));
	}

	isZoomed() {
		return this.panes.some((pane) => pane.zoom.parent);
	}

	/**
	 * @param {Pane} pane
	 * @param {Box} box
	 */
	zoomTo(pane, box) {
		if (box === pane.zoom) return;
		const { zoom, callers, at } = this.model.state;
		const path = this.model.pathOf(box);
		this.trail = [...this.trail.slice(-LONGEST_TRAIL), { zoom, callers, at }];
		this.go(pane === this.panes[1]
			? { callers: path }
			: { zoom: path, at: pane.view.order === "time" && box.parent ? pane.view.linesOf(box).join("-") : "" });
	}

	resetZoom() {
		this.trail = [];
		this.go(NO_ZOOM);
	}

	escape() {
		const previous = this.trail.at(-1);
		this.trail = this.trail.slice(0, -1);
		if (previous || this.isZoomed()) this.go(previous ?? NO_ZOOM);
		else this.go({ search: "" }, { replace: true });
	}

	/** @param {1 | -1} direction */
	stepMatch(direction) {
		const { search } = this.model;
		const { pane: current, box: from } = this.selected ?? {};
		if (!search) return;
		if (!current || !from) {
			this.table.step(direction);
			return;
		}
		const pane = [current, ...this.panes].find(({ view }) => search.leadsToMatch(view, view.root));
		if (!pane) return;
		const box = search.step(pane.view, pane === current ? from : pane.view.root, direction);
		const { side } = pane.view;
		const shows = (/** @type {Box} */ zoom) => (box[side] / zoom[side]) * pane.drawn.width >= READABLE_PIXELS;
		if (!isWithin(box, pane.zoom) || !shows(pane.zoom)) {
			let zoom = box;
			while (zoom.parent && shows(zoom.parent)) zoom = zoom.parent;
			this.zoomTo(pane, zoom);
		}
		this.select(pane.subject(box), true);
	}

	/** @param {ViewName} view */
	showView(view) {
		const frame = (this.hovered ?? this.selected)?.frame ?? -1;
		if (view === this.model.state.view) return;
		if (view !== "function") this.go({ view, ...NO_ZOOM });
		else this.showFunction(this.model.profile.frames[frame]?.id ? frame : this.model.subject());
	}

	/** @param {number} frame */
	showFunction(frame) {
		this.trail = [];
		this.go({ view: "function", function: this.model.profile.frames[frame].id, ...NO_ZOOM });
	}

	/**
	 * @param {"hide" | "drop"} action
	 * @param {number} frame
	 */
	edit(action, frame) {
		const { model } = this;
		const { id, fn } = model.profile.frames[frame];
		/** @type {Partial<State>} */
		const changes = { edits: [...model.state.edits, { action, name: id }] };
		// Without its function, that view would be empty.
		if (model.functionOf(model.state.function) === fn) changes.function = "";
		if (model.views[0]?.fn === fn) Object.assign(changes, NO_ZOOM, { view: this.initial.view });
		this.go(changes);
	}

	undo() {
		this.go({ edits: this.model.state.edits.slice(0, -1) });
	}
}
