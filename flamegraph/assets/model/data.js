// Reads <pep:profile>, which flamegraph(1) documents, into typed arrays.

import { decodeName, elementsOf, linesOf, textOf } from "./embedded.js";
import { readPlaces, readSources } from "./places.js";
import { readSamples } from "./samples.js";

/** @import { Place, Sources } from "./places.js" */
/** @import { Samples } from "./samples.js" */

/**
 * @typedef {object} Frame A distinct name in the profile.
 * @property {string} id The name with its suffix, as the input had it.
 * @property {string} label The name without its suffix. Bytes that are not
 *   text show as \xNN, as in the static boxes.
 * @property {string} kind The letter of a suffix such as "_[k]", or "".
 * @property {number} fn The frame that stands for this function. Inlined and
 *   compiled calls of one function share it.
 *
 * @typedef {object} Stacks The file's call tree in preorder, and the stacks
 *   that end in it. Siblings may have the same frame.
 * @property {Int32Array} parent By node. Node 0 is the root.
 * @property {Int32Array} frame By node.
 * @property {Int32Array | null} place By node, where each has its source line.
 * @property {Int32Array} leaf By stack, in the order of the file: its node.
 * @property {Float64Array} before By stack.
 * @property {Float64Array} after By stack.
 *
 * @typedef {object} Profile
 * @property {Frame[]} frames In byte order, but for the root, which is last.
 * @property {Int32Array} fn By frame, as in `frames`, for the inner loops.
 * @property {Map<string, number>} ids Frames by their id.
 * @property {Uint8Array | null} waits By stack: 1 if its thread did not run. Null if none.
 * @property {Stacks} stacks
 * @property {Place[]} places
 * @property {Sources} sources
 * @property {Samples | null} samples Null if the profile has no times.
 * @property {boolean} differential
 * @property {boolean} ordered Whether the stacks are in a flame chart's order.
 * @property {number} decimals Weights are scaled by ten to this power.
 */

const NEWLINE = 10;
const DIGIT_0 = 48;
/** As name_is_waiting in the C code has them. */
const WAITING_NAMES = ["[waiting]", "[preempted]", "(idle)"];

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
		const suffixed = id.length > 4 && /^_\[[a-zA-Z01]\]$/.test(id.slice(-4));
		// async-profiler's "_[0]" and "_[1]" are Java's other tiers.
		const kind = suffixed ? id[id.length - 2].replace(/\d/, "j") : "";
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
 * @param {string} text Lines of "KEEP FRAME... [BEFORE] COUNT".
 * @param {number} counts How many counts a line has.
 * @returns {Stacks}
 */
function readStacks(text, counts) {
	const bytes = new TextEncoder().encode(`${text}\n`);
	// Upper bounds: a number takes two bytes or more, and a line two numbers.
	const [parent, frame] = [0, 1].map(() => new Int32Array((bytes.length >> 1) + 1));
	const leaf = new Int32Array((bytes.length >> 2) + 1);
	const [before, after] = [0, 1].map(() => new Float64Array(leaf.length));
	const path = [0];
	const fields = [0.5];
	let [nodes, stacks, used, value] = [1, 0, 0, -1];

	for (let at = 0; at < bytes.length; at++) {
		const digit = bytes[at] - DIGIT_0;
		if (digit >= 0) {
			value = value < 0 ? digit : value * 10 + digit;
			continue;
		}
		if (value >= 0) fields[used++] = value;
		value = -1;
		if (bytes[at] !== NEWLINE || !used) continue;
		let depth = fields[0] | 0;
		for (let i = 1; i < used - counts; i++) {
			parent[nodes] = path[depth];
			frame[nodes] = fields[i];
			path[++depth] = nodes++;
		}
		if (counts === 2) before[stacks] = fields[used - 2];
		after[stacks] = fields[used - 1];
		leaf[stacks++] = path[depth];
		used = 0;
	}
	return {
		parent: parent.slice(0, nodes),
		frame: frame.slice(0, nodes),
		place: null,
		leaf: leaf.slice(0, stacks),
		before: before.slice(0, stacks),
		after: after.slice(0, stacks),
	};
}

/**
 * @param {Stacks} stacks
 * @param {Map<string, number>} ids
 */
function waitsOf({ leaf, frame }, ids) {
	const frames = WAITING_NAMES.flatMap((name) => ids.get(name) ?? []);
	if (!frames.length) return null;
	const waits = new Uint8Array(leaf.length);
	for (let stack = 0; stack < leaf.length; stack++) if (frames.includes(frame[leaf[stack]])) waits[stack] = 1;
	return waits;
}

/**
 * @param {Element} metadata
 * @returns {Profile}
 */
export function readProfile(metadata) {
	const [element] = elementsOf(metadata, "profile");
	const counts = Number(element.getAttribute("counts"));
	const frames = readFrames(linesOf(element, "names"));
	const ids = new Map(frames.slice(0, -1).map((frame, i) => [frame.id, i]));
	const places = readPlaces(element);
	const located = textOf(element, "located");
	const stacks = readStacks(located || textOf(element, "stacks"), counts);
	if (located) {
		stacks.place = stacks.frame;
		stacks.frame = stacks.place.map((place) => places[place].frame);
	}
	stacks.frame[0] = frames.length - 1;
	return {
		frames,
		fn: Int32Array.from(frames, ({ fn }) => fn),
		ids,
		waits: waitsOf(stacks, ids),
		stacks,
		places,
		sources: readSources(element),
		samples: readSamples(element, stacks.leaf.length),
		differential: counts === 2,
		ordered: element.getAttribute("order") === "time",
		decimals: Number(element.getAttribute("decimals")),
	};
}
