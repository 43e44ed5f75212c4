// Makes elements. Text only ever enters the page as a text node or as the
// value of an attribute, so no name can turn into markup.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @param {Element} element
 * @param {Attributes} attributes
 */
export function setAttributes(element, attributes) {
	for (const name in attributes) element.setAttribute(name, String(attributes[name]));
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
	const element = document.createElementNS("http://www.w3.org/1999/xhtml", tag);
	setAttributes(element, attributes);
	element.append(...children);
	return /** @type {HTMLElementTagNameMap[K]} */ (element);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
	const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
	setAttributes(element, attributes);
	element.append(...children);
	return element;
}

/**
 * @param {string} label
 * @param {Attributes} attributes
 * @param {() => void} action
 */
export function button(label, attributes, action) {
	const element = html("button", { type: "button", ...attributes }, label);
	element.addEventListener("click", action);
	return element;
}

/**
 * @param {Element} element
 * @param {boolean} pressed
 */
export function setPressed(element, pressed) {
	element.setAttribute("aria-pressed", String(pressed));
}
