// Reads the elements that flamegraph embeds in the SVG's <metadata>.

const PEP = "urn:pep-profile";

/**
 * @param {Element} parent
 * @param {string} name
 */
export function elementsOf(parent, name) {
	return /** @type {Element[]} */ ([...parent.children]).filter((child) => child.localName === name && child.namespaceURI === PEP);
}

/**
 * Long lists are spread over several elements, to stay within parsers' limits.
 * @param {Element} parent
 * @param {string} name
 */
export function textOf(parent, name) {
	return elementsOf(parent, name).map((part) => part.textContent).join("\n");
}

/**
 * Not trim(): a name may start or end with any other kind of space.
 * @param {string} line
 */
function trimSpaces(line) {
	return line[0] === " " || line.endsWith(" ") ? line.replace(/^ +| +$/g, "") : line;
}

/**
 * @param {Element} parent
 * @param {string} name
 */
export function linesOf(parent, name) {
	return textOf(parent, name).split("\n").map(trimSpaces).filter(Boolean);
}

/**
 * Undoes %XX. A byte that is not text becomes a line break, which no name has,
 * and two hex digits, so that different names stay different.
 * @param {string} name
 */
export function decodeName(name) {
	return name.replace(/%([0-9A-F]{2})/g, (_, hex) => {
		const byte = parseInt(hex, 16);
		return byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : `\n${hex.toLowerCase()}`;
	});
}

/**
 * Undoes %XX for display: a byte that is not text shows as \xNN.
 * @param {string} text
 */
export function decodeText(text) {
	return decodeName(text).replaceAll("\n09", "\t").replaceAll("\n", "\\x");
}
