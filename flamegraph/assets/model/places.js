// Reads where frames are (module, file and line) and the text of source lines.

import { decodeText, elementsOf, linesOf } from "./embedded.js";

/**
 * @typedef {object} Place
 * @property {number} frame
 * @property {string} module A path; empty if unknown, as `file` is.
 * @property {string} file
 * @property {number} line Zero if unknown.
 * @property {boolean} library Whether the code is a library's.
 *
 * @typedef {Map<string, Map<number, string>>} Sources Text by file and line.
 */

/**
 * @param {Element} profile
 * @returns {Place[]} In order of frame, and the heaviest of a frame first.
 */
export function readPlaces(profile) {
	const paths = ["", ...linesOf(profile, "paths").map(decodeText)];
	return linesOf(profile, "places").map((text) => {
		const [frame, module, file, line] = text.split(" ").map(Number);
		return { frame, module: paths[module], file: paths[file], line, library: text.endsWith(" library") };
	});
}

/**
 * @param {Element} profile
 * @returns {Sources}
 */
export function readSources(profile) {
	return new Map(elementsOf(profile, "source").map((source) => [
		decodeText(source.getAttribute("file") ?? ""),
		new Map(linesOf(source, "lines").map((text) => [parseInt(text), decodeText(text.replace(/^\d+ ?/, ""))])),
	]));
}
