// Makes folded stacks with times, and works the viewer's time line.
"use strict";

const FNV_PRIME = 0x100000001b3n;
const wrap = (value) => BigInt.asUintN(64, value);

/** The id of a stack in a "# times" record, as folded(5) defines it. */
function stackId(stack) {
	let id = 0n;
	for (const frame of stack.split(";")) {
		id = wrap(id * FNV_PRIME) ^ Buffer.from(frame).reduce((hash, byte) => wrap((hash ^ BigInt(byte)) * FNV_PRIME), 0xcbf29ce484222325n);
		for (const factor of [0xff51afd7ed558ccdn, 0xc4ceb9fe1a85ec53n]) id = wrap((id ^ (id >> 33n)) * factor);
		id ^= id >> 33n;
	}
	return id.toString(16).padStart(16, "0");
}

/**
 * A recording at 1,000 Hz. A phase is [tid, thread, stack, from, to], with a sample
 * in each millisecond from `from` up to `to`.
 */
function timed(phases) {
	return `# meta recording rate=1000 0\n${phases.map(([tid, name, stack, from, to]) => `${stack} ${to - from}\n` +
		`# times ${stackId(stack)} pid=1 tid=${tid} name=${name} step=1000000 each=1 at=${from}${",1".repeat(to - from - 1)} 0\n`).join("")}`;
}

/** Two seconds. The main thread has no samples in the third quarter. */
const PHASES = timed([
	[1, "app", "main;load", 0, 500],
	[1, "app", "main;save", 500, 1000],
	[1, "app", "main;load", 1500, 2000],
	[2, "pool", "run;work", 1000, 1800],
	[2, "pool", "run;work;pack", 1800, 2000],
]);

/** The point of the time line's overview at a share of the recording. */
async function pointAt({ page }, share) {
	const { x, y, width, height } = await page.locator(".pep-overview > div").boundingBox();
	return [Math.round(x + width * share), Math.round(y + height / 2)];
}

async function drag(viewer, from, to) {
	const { mouse } = viewer.page;
	await mouse.move(...await pointAt(viewer, from));
	await mouse.down();
	await mouse.move(...await pointAt(viewer, to), { steps: 3 });
	await mouse.up();
}

/**
 * What a row of the time line shows at its foot, in each of `parts` equal parts: "."
 * for nothing, "w" for waiting, "r" for running, "p" for paled, and "L" for lit.
 */
function stripOf({ page }, parts, selector = ".pep-overview canvas") {
	return page.$eval(selector, (canvas, count) => {
		// Chromium warns when a page's own canvas is read again and again.
		const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d", { willReadFrequently: true });
		copy.drawImage(canvas, 0, 0);
		return Array.from({ length: count }, (_, i) => {
			const [r, g, b, alpha] = copy.getImageData(Math.floor(((i + 0.5) * canvas.width) / count), canvas.height - 1, 1, 1).data;
			return !alpha ? "." : g < 110 || (g < r && g < b) ? "L" : b >= r ? "w" : g < 180 ? "r" : "p";
		}).join("");
	}, parts);
}

module.exports = { PHASES, drag, pointAt, stackId, stripOf, timed };
