// Reads what flamegraph embedded: the profile, which flamegraph(1) documents,
// and the settings, which are private to one version of the viewer.

/**
 * @typedef {object} Frame A distinct name in the profile.
 * @property {string} id The name with its suffix, as the input had it.
 * @property {string} label The name without its suffix. Bytes that are not
 *   text show as \xNN, as in the static boxes.
 * @property {string} kind The letter of a suffix such as "_[k]", or "".
 * @property {number} fn The frame that stands for this function. Inlined and
 *   compiled calls of one function share it.
 *
 * @typedef {object} Stacks A tree in preorder, and the stacks that end in it.
 * @property {number[]} parent By node. Node 0 is the root.
 * @property {number[]} frame By node.
 * @property {number[]} leaf By stack, in the order of the file.
 * @property {number[]} line By stack: its place in the file, whatever is dropped.
 * @property {number[]} before By stack.
 * @property {number[]} after By stack.
 *
 * @typedef {object} Profile
 * @property {Frame[]} frames In byte order, but for the root, which is last.
 * @property {Map<string, number>} ids Frames by their id.
 * @property {Stacks} stacks
 * @property {boolean} differential
 * @property {boolean} timed Whether the order of the stacks means time.
 * @property {number} decimals Weights are scaled by ten to this power.
 *
 * @typedef {ReturnType<typeof readSettings>} Settings
 */

const PEP = "urn:pep-profile";

/**
 * @param {Element} parent
 * @param {string} name
 */
function elementsOf(parent, name) {
	return [...parent.getElementsByTagNameNS(PEP, name)];
}

/**
 * Not trim(): a name may start or end with any other kind of space.
 * @param {string} line
 */
function trimSpaces(line) {
	return line[0] === " " || line.endsWith(" ") ? line.replace(/^ +| +$/g, "") : line;
}

/**
 * Long lists are spread over several elements, to stay within parsers' limits.
 * @param {Element} parent
 * @param {string} name
 */
function linesOf(parent, name) {
	const text = elementsOf(parent, name).map((part) => part.textContent).join("\n");
	return text.split("\n").map(trimSpaces).filter(Boolean);
}

/**
 * Undoes %XX. A byte that is not text becomes a line break, which no name has,
 * and two hex digits, so that different names stay different.
 * @param {string} name
 */
function decodeName(name) {
	return name.replace(/%([0-9A-F]{2})/g, (_, hex) => {
		const byte = parseInt(hex, 16);
		return byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : `\n${hex.toLowerCase()}`;
	});
}

/**
 * @param {string[]} names
 * @returns {Frame[]}
 */
function readFrames(names) {
	/** @type {Map<string, number>} */
	const functions = new Map();
	const frames = names.map((line, index) => {
		const escaped = line.includes("%");
		const id = escaped ? decodeName(line) : line;
		const suffixed = id.length > 4 && /^_\[[a-zA-Z]\]$/.test(id.slice(-4));
		const kind = suffixed ? id[id.length - 2] : "";
		const bare = suffixed ? id.slice(0, -4) : id;
		const key = kind === "i" || kind === "j" ? bare : id;
		const fn = functions.get(key) ?? index;
		functions.set(key, fn);
		return { id, label: escaped ? bare.replaceAll("\n", "\\x") : bare, kind, fn };
	});
	// "f_[i]" sorts before "f_[j]", but the function is more than its inlined calls.
	frames.forEach((frame, index) => {
		const first = frames[frame.fn];
		if (frame.kind === "j" && first.kind === "i") frame.fn = first.fn = index;
	});
	frames.push({ id: "", label: "all", kind: "", fn: frames.length });
	return frames;
}

/**
 * @param {string[]} lines Each "KEEP FRAME... [BEFORE] COUNT".
 * @param {number} counts How many counts a line has.
 * @param {number} root The root's frame.
 * @returns {Stacks}
 */
function readStacks(lines, counts, root) {
	/** @type {Stacks} */
	const stacks = { parent: [-1], frame: [root], leaf: [], line: [], before: [], after: [] };
	const path = [0];
	for (const line of lines) {
		const fields = line.split(" ");
		const end = fields.length - counts;
		let depth = Number(fields[0]);
		for (let i = 1; i < end; i++) {
			stacks.parent.push(path[depth]);
			path[++depth] = stacks.frame.push(Number(fields[i])) - 1;
		}
		stacks.line.push(stacks.leaf.push(path[depth]) - 1);
		stacks.before.push(counts === 2 ? Number(fields[end]) : 0);
		stacks.after.push(Number(fields[fields.length - 1]));
	}
	return stacks;
}

/**
 * @param {Element} svg
 * @returns {Profile}
 */
export function readProfile(svg) {
	const [element] = elementsOf(svg, "profile");
	const counts = Number(element.getAttribute("counts"));
	const frames = readFrames(linesOf(element, "names"));
	return {
		frames,
		ids: new Map(frames.slice(0, -1).map((frame, i) => [frame.id, i])),
		stacks: readStacks(linesOf(element, "stacks"), counts, frames.length - 1),
		differential: counts === 2,
		timed: element.getAttribute("order") === "time",
		decimals: Number(element.getAttribute("decimals")),
	};
}

/** @param {Element} svg */
export function readSettings(svg) {
	const [element] = elementsOf(svg, "viewer");
	const text = (/** @type {string} */ name) => element.getAttribute(name) ?? "";
	const number = (/** @type {string} */ name) => Number(text(name));
	const flag = (/** @type {string} */ name) => element.hasAttribute(name);
	return {
		title: text("title"),
		subtitle: text("subtitle"),
		warning: text("warning"),
		/** What the first view of a differential graph has no box for. */
		unseen: text("unseen"),
		nameType: text("name-type"),
		countName: element.getAttribute("count-name"),
		unit: text("unit") || "samples",
		factor: number("factor"),
		/** What --total adds to the sum of the stacks. */
		padding: number("padding"),
		/** Zero when the width is fluid. */
		width: number("width"),
		rowHeight: number("row-height"),
		hasMinWidth: flag("min-pixels") || flag("min-percent"),
		minPixels: number("min-pixels"),
		minShare: number("min-percent") / 100,
		font: text("font"),
		fontSize: number("font-size"),
		/** Zero unless --fontwidth was given. */
		fontWidth: number("font-width"),
		cutRight: flag("cut-right"),
		inverted: flag("inverted"),
		reversed: flag("reversed"),
		beforeWidths: flag("before-widths"),
		/** "name", "width", "total-change" or "self-change". */
		colorBy: text("color-by"),
		negate: flag("negate"),
		largestChange: number("largest-change"),
		/** Whether kernel and inlined frames need a mark besides their colour. */
		marks: flag("marks"),
		followsSystem: flag("follows-system"),
		background: text("background"),
		uiColor: text("ui-color"),
		searchColor: text("search-color"),
		strokeColor: text("stroke-color"),
		/** Six hex digits a frame. */
		colors: linesOf(element, "colors").join(""),
		/** The same for frames past a "--" frame; empty if no different. */
		wakerColors: linesOf(element, "waker-colors").join(""),
		legend: elementsOf(element, "key").map((key) => ({
			label: key.getAttribute("label") ?? "",
			color: key.getAttribute("color") ?? "",
			mark: key.getAttribute("mark") ?? "",
		})),
		/** What --nameattr says, by frame. */
		attributes: new Map(elementsOf(element, "frame").map((frame) => [
			Number(frame.getAttribute("index")),
			{
				title: frame.getAttribute("title"),
				group: elementsOf(frame, "group").at(0),
				link: elementsOf(frame, "link").at(0),
			},
		])),
	};
}
