// Ties the viewer together: every command changes the state, and the page and
// the URL follow from the state.

import { Colors, cssColor } from "../draw/colors.js";
import { Details } from "./details.js";
import { html } from "../draw/dom.js";
import { Trail } from "./history.js";
import { Labels } from "../draw/labels.js";
import { Matches } from "./matches.js";
import { Model } from "../model/model.js";
import { Pointer } from "./pointer.js";
import { Popups } from "./popups.js";
import { SourcePane } from "./source.js";
import { Stage } from "./stage.js";
import { NO_ZOOM, fromFragment, initialState, placeOf, toFragment } from "../model/state.js";
import { Timeline } from "./timeline.js";
import { Toolbar } from "./toolbar.js";

/** @import { Call } from "../model/chart.js" */
/** @import { Profile } from "../model/data.js" */
/** @import { Flame } from "../draw/flame.js" */
/** @import { Lanes } from "../draw/lanes.js" */
/** @import { Settings } from "../model/settings.js" */
/** @import { State, ViewName } from "../model/state.js" */

/**
 * @typedef {Flame | Lanes} Graph
 * @typedef {{ frame: number, graph?: Graph, box?: number, call?: Call }} Subject
 *   A box, a call of the time order view, or in the table a function.
 */

/** Below these sizes, in pixels, the controls make room for the graph. */
const SIZES = { narrow: 720, short: 480, tiny: 280 };
/** If the controls would leave the graph less than this, they fold away. */
const LEAST_STAGE_PIXELS = 130;
/** The share of the window that a zoom leaves for the callees. A click scrolls less. */
const HEADROOM = { keys: 0.6, pointer: 0.2 };

export class App {
	/**
	 * @param {Profile} profile
	 * @param {Settings} settings
	 * @param {boolean} systemIsDark
	 * @param {{ width: number, height: number }} size Of the window.
	 */
	constructor(profile, settings, systemIsDark, size) {
		this.settings = settings;
		this.initial = initialState(profile, settings, size.width >= SIZES.narrow && size.height >= SIZES.short);
		this.model = new Model(profile, settings, this.initial);
		this.colors = new Colors(settings, systemIsDark);
		this.labels = new Labels(settings, settings.labelSize);
		this.trail = new Trail();
		/** The gesture that made the last change, such as "pan": its next one adds no entry. */
		this.gesture = "";
		/** @type {Subject | null} */
		this.hovered = null;
		/** @type {Subject} */
		this.selected = { frame: profile.frames.length - 1 };
		/** Only the keys and the menu need an outline on the selection. */
		this.showsSelection = false;
		this.headroom = HEADROOM.keys;

		this.pointer = new Pointer(this);
		this.matches = new Matches(this);
		this.toolbar = new Toolbar(this);
		this.timeline = profile.samples && new Timeline(this, profile.samples);
		this.stage = new Stage(this);
		this.source = profile.sources.size ? new SourcePane(this) : null;
		this.details = new Details(this);
		this.popups = new Popups(this);
		this.body = html("div", { class: "pep-body" }, this.stage.element, this.source?.element ?? "");
		this.element = html("div", { class: settings.width ? "pep-app pep-fixed" : "pep-app" },
			this.toolbar.element, this.timeline?.element ?? "", this.body, this.details.element, this.popups.element);
		this.element.addEventListener("wheel", () => (this.pointer.click = null), { passive: true });
	}

	/**
	 * Shows what the URL says. After Back or Forward only the view and the zoom
	 * come from there, and the search, the edits and the rest stay.
	 * @param {boolean} traversed
	 */
	load(traversed) {
		const { model, trail, initial } = this;
		if (trail.arrived()) return;
		const linked = fromFragment(location.hash, initial, model.profile);
		const ours = trail.read() && traversed;
		const state = ours ? { ...model.state, ...placeOf(linked) } : linked;
		this.gesture = "";
		trail.replace(ours ? toFragment(state, initial) : location.hash.slice(1));
		this.show(state);
	}

	/**
	 * A new view or zoom gets an entry in the history.
	 * @param {Partial<State>} changes
	 * @param {string} [gesture] Changes in a row with the same one share an entry.
	 *   "amend" never adds one.
	 */
	go(changes, gesture = "") {
		const state = { ...this.model.state, ...changes };
		const from = placeOf(this.model.state);
		const fragment = toFragment(state, this.initial);
		const moves = JSON.stringify(placeOf(state)) !== JSON.stringify(from);
		this.show(state);
		// Last, since the browser's work on a new URL would compete with the drawing.
		if (moves && gesture !== "amend" && !(gesture && gesture === this.gesture)) this.trail.push(from, fragment);
		else this.trail.replace(fragment);
		if (moves) this.gesture = gesture;
	}

	/** @param {State} state */
	show(state) {
		const { model, element, colors, settings, stage } = this;
		const { shape, selection } = model;
		model.update(state);
		element.classList.toggle("pep-dark", colors.dark);
		element.style.setProperty("--paper", cssColor(colors.paper));
		element.style.setProperty("--match", cssColor(colors.match));
		if (settings.uiColor) element.style.setProperty("--ink", settings.uiColor);

		const { fresh, refocus, moved } = stage.update();
		if (fresh || moved.length || model.shape !== shape || model.selection !== selection) {
			const [graph] = moved.length ? moved : stage.graphs;
			const keepsCall = this.selected.call && this.selected.graph === graph && model.shape === shape;
			this.pointer.release();
			if (!keepsCall) this.selected = graph?.home() ?? stage.table.home();
			if (fresh) this.showsSelection = !graph && stage.table.current >= 0;
		}
		this.matches.check();
		this.toolbar.update();
		this.timeline?.update();
		this.showSubject();
		for (const { pane, view, zoom } of moved) pane.reveal(view.depth[zoom], this.headroom);
		stage.draw();
		if (refocus) this.focusGraph();
	}

	/** Classes rather than media queries, so that print shows what the screen does. */
	measure() {
		const { classList, clientWidth, clientHeight } = this.element;
		classList.toggle("pep-narrow", clientWidth < SIZES.narrow);
		classList.toggle("pep-short", clientHeight < SIZES.short);
		classList.remove("pep-tiny");
		classList.toggle("pep-tiny", clientHeight < SIZES.tiny || (clientHeight < SIZES.short && this.roomForStage() < LEAST_STAGE_PIXELS));
	}

	resize() {
		this.measure();
		this.timeline?.update();
		this.stage.draw();
	}

	/** The height that the stage may have. */
	roomForStage() {
		const { element, body, details } = this;
		return element.clientHeight - body.offsetTop - details.element.offsetHeight;
	}

	focusGraph() {
		(this.selected.graph?.pane.scroller ?? this.stage.table.element).focus({ preventScroll: true });
	}

	/**
	 * A graph has got the focus. From the keyboard, that shows as an outline.
	 * @param {Graph} graph
	 */
	entered(graph) {
		if (this.selected.graph !== graph) this.select(graph.home(), false);
		if (!this.hovered && graph.pane.scroller.matches(":focus-visible")) this.showsSelection = true;
		this.stage.outline();
	}

	/** The frame that the bar describes, and that the keys and the buttons act on. */
	get subject() {
		return this.hovered ?? this.selected;
	}

	showSubject() {
		this.details.show(this.subject);
		this.stage.outline();
		this.timeline?.light();
		this.source?.update();
	}

	/** @param {Subject | null} subject */
	hover(subject) {
		const key = (/** @type {Subject | null} */ of) => [of?.frame, of?.box, of?.call?.node, of?.call?.from].join();
		if (subject?.graph === this.hovered?.graph && key(subject) === key(this.hovered)) return;
		this.hovered = subject;
		this.showSubject();
	}

	/**
	 * @param {Subject} subject
	 * @param {boolean} outlined
	 */
	select(subject, outlined) {
		const { graph } = subject;
		this.selected = subject;
		this.showsSelection = outlined;
		if (outlined) {
			this.pointer.release();
			const row = graph?.placeOf(subject)?.row;
			if (row !== undefined) graph?.pane.reveal(row, 0.1);
			graph?.pane.refresh();
		}
		this.showSubject();
	}

	/** @param {(app: App, frame: number) => void} run */
	withSubject(run) {
		if (this.model.profile.frames[this.subject.frame].id) run(this, this.subject.frame);
	}

	/** @param {string} key An arrow, or in the table a key that pages. */
	move(key) {
		const { subject, subject: { graph }, stage } = this;
		if (!graph) {
			stage.table.move(key);
		} else {
			// Past the root of the callees are the callers, and the other way round.
			const other = stage.flames.find((flame) => flame !== graph);
			const crosses = other && subject.box === 0 && key === (graph.pane.rising ? "ArrowDown" : "ArrowUp");
			const from = crosses ? other.subjectOf({ box: 0 }) : subject;
			this.select(from.graph?.neighbour(from, key) ?? subject, true);
		}
		this.focusGraph();
	}

	activate() {
		if (this.subject.graph) this.zoomTo(this.subject, false);
		else this.withSubject((app, frame) => app.showFunction(frame));
	}

	/**
	 * @param {Subject} subject
	 * @param {boolean} byPointer
	 */
	zoomTo(subject, byPointer) {
		const { graph, box } = subject;
		if (!graph) return;
		this.selected = subject;
		this.showsSelection = !byPointer;
		this.headroom = HEADROOM[byPointer ? "pointer" : "keys"];
		if (box === 0 && this.stage.graphs.length === 1) this.resetZoom();
		else this.go(graph.zoomFor(subject));
		this.headroom = HEADROOM.keys;
	}

	/** How many of the last entries of the history are zooms within this view. */
	zoomCount() {
		const { trail: { places }, model: { state } } = this;
		const others = places.map((place) => place.view !== state.view || place.function !== state.function);
		return places.length - 1 - others.lastIndexOf(true);
	}

	resetZoom() {
		const count = this.zoomCount();
		if (count) this.trail.pop(count);
		this.go({ ...NO_ZOOM, ...(this.model.chart ? { span: "" } : {}) }, "amend");
	}

	/** Undoes one zoom. With none left, it clears the search, then the choices of time. */
	escape() {
		const { state } = this.model;
		const previous = this.trail.places.at(-1);
		if (previous && this.zoomCount()) {
			this.trail.pop(1);
			this.go(previous, "amend");
		} else if (this.stage.isZoomed()) {
			this.resetZoom();
		} else {
			const key = /** @type {const} */ (["search", "versus", "span", "threads"]).find((name) => state[name]);
			if (key) this.go({ [key]: "" }, "amend");
		}
	}

	/** @param {ViewName | undefined} view */
	showView(view) {
		const { frame } = this.subject;
		if (!view || view === this.model.state.view) return;
		if (view !== "function") this.go({ view, ...NO_ZOOM });
		else this.showFunction(this.model.profile.frames[frame].id ? frame : this.model.subject());
	}

	/** @param {number} frame */
	showFunction(frame) {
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
		this.go(changes, "amend");
	}

	undo() {
		this.go({ edits: this.model.state.edits.slice(0, -1) });
	}
}
