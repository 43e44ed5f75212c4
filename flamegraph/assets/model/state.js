// Everything that the reader has chosen, kept in the URL's fragment. Frames go
// by name there, so a link still works on a later graph of the same program.

/** @import { Profile, Settings } from "./data.js" */
/** @import { Edit, Side } from "./tree.js" */
/** @import { Order } from "./view.js" */

/**
 * @typedef {"top-down" | "bottom-up" | "function" | "table"} ViewName
 *
 * @typedef {object} State
 * @property {ViewName} view
 * @property {Order} order
 * @property {Side} widths
 * @property {string} function The subject of the "function" view.
 * @property {string} zoom The frames above the root, each after a ";".
 * @property {string} callers The same for the callers in the "function" view.
 * @property {string} at The lines that the zoomed box covers in time order, as "3-7".
 * @property {string} search
 * @property {boolean} regex
 * @property {boolean} case
 * @property {string} sort The table's column, after "-" if reversed.
 * @property {Edit[]} edits
 */

/** @type {ViewName[]} */
export const VIEWS = ["top-down", "bottom-up", "function", "table"];

export const NO_ZOOM = { zoom: "", callers: "", at: "" };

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
 * @returns {State}
 */
export function initialState(profile, settings) {
	return {
		view: settings.reversed ? "bottom-up" : "top-down",
		order: ordersOf(profile)[0],
		widths: settings.beforeWidths ? "before" : "after",
		function: "",
		...NO_ZOOM,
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
			params.set(key, value === true ? "1" : String(value));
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
	/** @type {Side[]} */
	const sides = profile.differential ? ["before", "after"] : [];
	/** @type {Edit[]} */
	const edits = [];
	for (const [action, name] of params)
		if ((action === "hide" || action === "drop") && profile.ids.has(name))
			edits.push({ action, name });
	return {
		view: VIEWS.find((view) => view === text("view")) ?? initial.view,
		order: ordersOf(profile).find((order) => order === text("order")) ?? initial.order,
		widths: sides.find((side) => side === text("widths")) ?? initial.widths,
		function: text("function"),
		zoom: text("zoom"),
		callers: text("callers"),
		at: text("at"),
		search: text("search"),
		regex: params.has("regex"),
		case: params.has("case"),
		sort: text("sort"),
		edits,
	};
}
