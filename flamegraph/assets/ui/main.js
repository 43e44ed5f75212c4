// Starts the viewer, which takes the place of the static picture on a screen.

import { App } from "./app.js";
import { Colors } from "../draw/colors.js";
import { handleKey } from "./commands.js";
import { readProfile, readSettings } from "../model/data.js";
import { svg } from "../draw/dom.js";

/**
 * The picture stays for print, where it is scaled to the page.
 * @param {Element} root
 * @param {string} viewBox
 */
function keepForPrint(root, viewBox) {
	const picture = root.querySelector(".pep-static");
	if (picture) root.append(svg("svg", { class: "pep-print", viewBox, preserveAspectRatio: "xMidYMin" }, picture));
}

/** @param {Element} root */
function start(root) {
	const settings = readSettings(root);
	const darkness = window.matchMedia("screen and (prefers-color-scheme: dark)");
	const app = new App(readProfile(root), settings, darkness.matches);
	const viewBox = root.getAttribute("viewBox") ?? "";

	root.prepend(svg("foreignObject", { width: "100%", height: "100%" }, app.element));
	root.removeAttribute("viewBox");
	root.classList.add("pep-live");
	document.title = settings.title;
	app.load();

	document.addEventListener("DOMContentLoaded", () => keepForPrint(root, viewBox));
	document.addEventListener("keydown", (event) => {
		if (handleKey(app, event)) event.preventDefault();
	});
	window.addEventListener("popstate", () => app.load());
	window.addEventListener("resize", () => app.resize());
	darkness.addEventListener("change", () => {
		app.colors = new Colors(settings, darkness.matches);
		app.show(app.model.state);
	});
}

// Pasted into a web page, the graph stays static: keys and URL are not ours.
if (document.documentElement.classList.contains("pep")) start(document.documentElement);
