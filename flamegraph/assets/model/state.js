// Everything that the reader has chosen, kept in the URL's fragment. Frames go
// by name there, so a link still works on a later graph of the same program.

/** @import { Profile } from "./data.js" */
/** @import { Settings } from "./settings.js" */
/** @import { Edit } from "./shape.js" */
/** @import { Side } from "./tree.js" */
/** @import { Order } from "./view.js" */

/**
 * @typedef {"top-down" | "bottom-up" | "function" | "table" | "time"} ViewName
 *
 * @typedef {object} State
 * @property {ViewName} view
 * @property {Order} order
 * @property {Side} widths
 * @property {string} function The subject of the "function" view.
 * @property {string} zoom The frames above the root, each after a ";".
 * @property {string} callers The same for the callers in the "function" view.
 * @property {string} at The lines that the zoomed box covers in time order, as "3-7".
 * @property {string} span In seconds, as "1.5-2"; empty for the whole recording.
 * @property {string} threads Their ids, with commas between; empty for all.
 * @property {string} versus What the span is compared with: a span, or "rest".
 * @property {boolean} rows Whether the time line has a row for each thread.
 * @property {boolean} source Whether the source pane is open.
 * @property {string} search
 * @property {boolean} regex
 * @property {boolean} case
 * @property {string} sort The table's column, after "-" if reversed.
 * @property {Edit[]} edits
 */

export const NO_ZOOM = { zoom: "", callers: "", at: "" };

/**
 * @param {Profile} profile
 * @returns {ViewName[]}
 */
export function viewsOf(profile) {
	return ["top-down", "bottom-up", "function", "table", .../** @type {ViewName[]} */ (profile.samples ? ["time"] : [])];
}

/**
 * @param {Profile} profile
 * @returns {Order[]}
 */
export function ordersOf(profile) {
	return profile.ordered ? ["time", "name", "width"] : ["name", "width"];
}

/**
 * @param {Profile} profile
 * @param {Settings} settings
 * @param {boolean} roomy Whether the source pane fits beside the graph.
 * @returns {State}
 */
export function initialState(profile, settings, roomy) {
	return {
		view: settings.chart && profile.samples ? "time" : settings.reversed ? "bottom-up" : "top-down",
		order: ordersOf(profile)[0],
		widths: settings.beforeWidths ? "before" : "after",
		function: "",
		...NO_ZOOM,
		span: "",
		threads: "",
		versus: "",
		rows: false,
		source: roomy && profile.sources.size > 0,
		search: "",
		regex: false,
		case: false,
		sort: "",
		edits: [],
	};
}

/**
 * @param {State} state
 * @param {State} initial What goes without saying.
 */
export function toFragment({ edits, ...state }, initial) {
	const params = new URLSearchParams();
	for (const [key, value] of Object.entries(state))
		if (value !== initial[/** @type {keyof State} */ (key)])
			params.set(key, String(typeof value === "boolean" ? Number(value) : value));
	for (const { action, name } of edits) params.append(action, name);
	return params.toString();
}

/**
 * Anyone can write a URL, so what does not fit this profile is left out.
 * @param {string} fragment
 * @param {State} initial
 * @param {Profile} profile
 * @returns {State}
 */
export function fromFragment(fragment, initial, profile) {
	const params = new URLSearchParams(fragment.replace(/^#/, ""));
	const text = (/** @type {string} */ key) => params.get(key) ?? "";
	const timed = (/** @type {string} */ key) => (profile.samples ? text(key) : "");
	/** @type {Side[]} */
	const sides = profile.differential || profile.samples ? ["before", "after"] : [];
	/** @type {Edit[]} */
	const edits = [];
	for (const [action, name] of params)
		if ((action === "hide" || action === "drop") && profile.ids.has(name))
			edits.push({ action, name });
	return {
		view: viewsOf(profile).find((view) => view === text("view")) ?? initial.view,
		order: ordersOf(profile).find((order) => order === text("order")) ?? initial.order,
		widths: sides.find((side) => side === text("widths")) ?? initial.widths,
		function: text("function"),
		zoom: text("zoom"),
		callers: text("callers"),
		at: text("at"),
		span: timed("span"),
		threads: timed("threads"),
		versus: timed("versus"),
		rows: text("rows") === "1" && (profile.samples?.threads.length ?? 0) > 1,
		source: profile.sources.size > 0 && params.has("source") ? text("source") === "1" : initial.source,
		search: text("search"),
		regex: params.has("regex"),
		case: params.has("case"),
		sort: text("sort"),
		edits,
	};
}

/**
 * The part of a state that Back restores: the view and its zoom. In the time
 * order view the span is the zoom.
 * @param {State} state
 * @returns {Partial<State>}
 */
export function placeOf({ view, function: name, zoom, callers, at, span }) {
	return { view, function: name, zoom, callers, at, ...(view === "time" ? { span } : {}) };
}
