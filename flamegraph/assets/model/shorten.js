// Shortens a name so that the function's own name shows. These are the steps
// of lib/view/shorten.c, which labels the static boxes; a test holds them together.

const OPERATOR = /operator(?:\(\)|\[\]|[-<>=/*!]+)/y;
/** No step treats these one by one, so they pass as one token. */
const LETTERS = /\w+/y;
/** The "$" of Java's "Outer$Inner". */
const INNER_CLASS = /(?<=\w)\$[A-Z]/y;
const WORD = /[\w$\u0080-\uffff]/;
/** What follows a dot without being a function: clones, closures, file types. */
const NOT_A_SCOPE =
	/(?:part|cold|isra|constprop|llvm|lto_priv|so|dll|dylib|exe|py|js|func\d+)(?!\w)|\w+:\d/y;

/**
 * @param {RegExp} sticky
 * @param {string} text
 * @param {number} at
 * @returns {number} The length of the match that starts there, or 0.
 */
function matchLength(sticky, text, at) {
	sticky.lastIndex = at;
	return sticky.test(text) ? sticky.lastIndex - at : 0;
}

/**
 * The end of the operator, arrow, bracketed group, word or character at a position.
 * @param {string} text
 * @param {number} start
 */
function tokenEnd(text, start) {
	let depth = 0;
	let at = start;
	do {
		const c = text[at];
		const word = (c === "o" && matchLength(OPERATOR, text, at)) || matchLength(LETTERS, text, at);
		if (word) at += word;
		else if (c === "-" && text[at + 1] === ">") at += 2;
		else {
			if ("<([{".includes(c)) depth++;
			else if (">)]}".includes(c)) depth--;
			at++;
		}
	} while (depth > 0 && at < text.length);
	return at;
}

/**
 * Rust's "<Type as Trait>::f" becomes "Type::f".
 * @param {string} text
 */
function unwrapSelfType(text) {
	const end = text[0] === "<" ? tokenEnd(text, 0) : 0;
	if (!end || !text.startsWith("::", end)) return text;
	let at = 1;
	while (at < end - 1 && !text.startsWith(" as ", at)) at = tokenEnd(text, at);
	return text.slice(1, Math.min(at, end - 1)) + text.slice(end);
}

/**
 * Skips the "::" of Rust's "f::<T>" and the space of "operator< <T>".
 * @param {string} text
 * @param {number} at
 */
function argumentsStart(text, at) {
	if (text.startsWith("::<", at) && !text.startsWith("::<lambda", at)) return at + 2;
	return at > 0 && text.startsWith("< <", at - 1) ? at + 1 : at;
}

/**
 * Empties template arguments and parameter lists, or removes them.
 * @param {string} text
 * @param {boolean} remove
 */
function foldArguments(text, remove) {
	if (!/[<(]/.test(text)) return text;
	let out = "";
	for (let at = 0, end; at < text.length; at = end) {
		const open = argumentsStart(text, at);
		end = tokenEnd(text, open);
		const opens = text[open] === "<" || text[open] === "(";
		const attached = opens && at > 0 && (WORD.test(text[at - 1]) || "<>)]=".includes(text[at - 1]));
		if (!attached) out += text.slice(at, end);
		else if (remove) continue;
		else if (end - open <= 3) out += text.slice(text[at] === " " ? at : open, end);
		else if (text[open] === "(") out += "(\u2026)";
		else out += text[at] === " " ? " <\u2026>" : "<\u2026>";
	}
	return out;
}

/** @param {string} text */
function dropDirectories(text) {
	if (!text.includes("/")) return text;
	let out = "";
	let word = 0;
	for (let at = 0; at < text.length; at++) {
		const c = text[at];
		// Erlang's "foldl/3" and Linux's "ksoftirqd/0" are no paths.
		if (c === "/" && at + 1 < text.length && !/\d/.test(text[at + 1]) && !out.endsWith("operator")) {
			out = out.slice(0, word);
			continue;
		}
		out += c;
		if (" ([`".includes(c) || (":@".includes(c) && text[at + 1] === "/")) word = out.length;
	}
	return out;
}

/**
 * Where the name may start once scopes are dropped. A closure has no name of
 * its own, so it stays with the function that holds it.
 * @param {string} text
 */
function scopeStarts(text) {
	const starts = [0];
	let firstWord = true;
	let inClosure = false;
	for (let at = 0, end; at < text.length; at = end) {
		const c = text[at];
		const colons = text.startsWith("::", at);
		end = colons ? at + 2 : tokenEnd(text, at);
		if (c === " ") firstWord = false;
		const separator = ".:`!".includes(c) || (c === "$" && matchLength(INNER_CLASS, text, at) > 0);
		if (!colons && !(firstWord && separator)) continue;
		// Java's "Class:.method" has one separator. V8 marks its tiers, "JS:~f",
		// but "::~T" is a destructor.
		while (end < text.length && (colons ? ".:*^+" : ".:*^+~").includes(text[end])) end++;
		if (end >= text.length || /[\d ]/.test(text[end])) continue;
		if (c === "!" && /^_\d/.test(text.slice(end, end + 2))) continue;
		if (c === "." && matchLength(NOT_A_SCOPE, text, end)) continue;
		const operator = text.startsWith("operator", end);
		const called = inClosure && operator;
		inClosure = "{$'".includes(text[end]) || text.startsWith("<lambda", end);
		if (!inClosure && !called) starts.push(end);
		if (operator && text[end + 8] === " ") break;
	}
	return starts;
}

/**
 * Keeps the result for each text, since a name is tried at many widths.
 * @template R
 * @param {(text: string) => R} scan
 * @returns {(text: string) => R}
 */
function byText(scan) {
	/** @type {Map<string, R>} */
	const results = new Map();
	return (text) => {
		let result = results.get(text);
		if (result === undefined) results.set(text, (result = scan(text)));
		return result;
	};
}

const knownScopeStarts = byText(scopeStarts);

/**
 * Drops as few leading scopes as will do, but keeps the last few.
 * @param {string} text
 * @param {number} columns
 * @param {number} keep
 */
function dropScopes(text, columns, keep) {
	const starts = knownScopeStarts(text);
	let i = 0;
	while (i + keep < starts.length && text.length - starts[i] > columns) i++;
	return text.slice(starts[i]);
}

/**
 * @param {string} text
 * @param {number} columns
 */
export function cutRight(text, columns) {
	if (text.length <= columns) return text;
	return `${text.slice(0, columns - 1).replace(/[\ud800-\udbff]$/, "")}\u2026`;
}

/** @type {((text: string, columns: number) => string)[]} */
const SHORTENINGS = [
	unwrapSelfType,
	unwrapSelfType,
	byText((text) => foldArguments(text, false)),
	dropDirectories,
	(text, columns) => dropScopes(text, columns, 2),
	byText((text) => foldArguments(text, true)),
	(text, columns) => dropScopes(text, columns, 1),
];

/**
 * @param {string} name
 * @param {number} columns At least 1.
 */
export function shorten(name, columns) {
	let text = name;
	for (let i = 0; i < SHORTENINGS.length && text.length > columns; i++) {
		text = SHORTENINGS[i](text, columns);
		while (text.length > 1 && ".:`!".includes(text[0])) text = text.slice(1);
	}
	return cutRight(text, columns);
}
