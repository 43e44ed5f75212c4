// The help, the facts of the recording and the menu of a frame. At most one is open.

import { ACTIONS, commandsOf } from "./commands.js";
import { button, html } from "../draw/dom.js";
import { shorten } from "../model/shorten.js";

/** @import { App, Subject } from "./app.js" */

export class Popups {
	/** @param {App} app */
	constructor(app) {
		this.app = app;
		/** @type {HTMLElement | null} */
		this.open = null;
		this.element = html("div", { class: "pep-backdrop", hidden: "" });
		this.element.addEventListener("click", () => this.close());
		this.element.addEventListener("contextmenu", (event) => {
			event.preventDefault();
			this.close();
		});
	}

	/** @param {HTMLElement} popup */
	show(popup) {
		this.open = popup;
		this.element.replaceChildren(popup);
		this.element.hidden = false;
		popup.focus();
	}

	/** @returns {boolean} Whether anything was open. */
	close() {
		if (!this.open) return false;
		this.open = null;
		this.element.hidden = true;
		this.app.focusGraph();
		return true;
	}

	/**
	 * @param {string} key
	 * @returns {boolean} Whether the key was a popup's.
	 */
	handleKey(key) {
		if (key === "Escape") return this.close();
		const items = [...this.open?.querySelectorAll("button") ?? []];
		const at = items.findIndex((item) => item === document.activeElement);
		/** @type {Record<string, number>} */
		const targets = { ArrowDown: (at + 1) % items.length, ArrowUp: Math.max(at, 0) - 1, Home: 0, End: -1 };
		if (!items.length || !(key in targets)) return false;
		items.at(targets[key])?.focus();
		return true;
	}

	showFacts() {
		const { title, facts, warnings } = this.app.settings;
		this.show(html("div", { class: "pep-help", role: "dialog", "aria-label": "About this recording", tabindex: -1 },
			html("h2", {}, title),
			html("p", {}, [this.app.toolbar.about.summarize(), ...facts].join(" \u00b7 ")),
			...warnings.map((warning) => html("p", { class: "pep-caution" }, warning))));
	}

	toggleHelp() {
		if (this.close()) return;
		const rows = commandsOf(this.app).flatMap(({ keys, shown, hint }) => [
			html("dt", {}, ...(shown ?? keys).map((key) => html("kbd", {}, key))),
			html("dd", {}, hint),
		]);
		this.show(html("div", { class: "pep-help", role: "dialog", "aria-label": "Help", tabindex: -1 },
			html("h2", {}, "Reading the graph"),
			html("p", {}, "A box is a function, as wide as the stacks that pass through it. Grey bars stand " +
				"for frames too narrow to draw: zoom in to see them. Right-click a box for more. " +
				"The address keeps the zoom, the search and the view."),
			html("dl", {}, ...rows)));
	}

	/**
	 * @param {MouseEvent} event
	 * @param {Subject} subject
	 */
	openMenu(event, subject) {
		const { app } = this;
		const { id, label } = app.model.profile.frames[subject.frame];
		// A link keeps the browser's menu, and Shift always brings it.
		if (!id || event.shiftKey || app.settings.attributes.get(subject.frame)?.link) return;
		event.preventDefault();
		app.pointer.release();
		app.selected = subject;
		app.showsSelection = true;
		app.showSubject();
		const items = ACTIONS.map(({ key, hint, run }) => {
			const item = button(hint, { role: "menuitem" }, () => run(app, subject.frame));
			item.append(html("kbd", { "aria-hidden": "true" }, key));
			return item;
		});
		const menu = html("div", { class: "pep-menu", role: "menu", tabindex: -1 },
			html("p", {}, shorten(label, 40)), ...items);
		this.show(menu);
		const page = this.element.getBoundingClientRect();
		const within = (/** @type {number} */ at, /** @type {number} */ most) => `${Math.max(Math.min(at, most - 4), 0)}px`;
		menu.style.left = within(event.clientX - page.left, page.width - menu.offsetWidth);
		menu.style.top = within(event.clientY - page.top, page.height - menu.offsetHeight);
	}
}
