// Where frames are, their source lines, and what the page says of the recording.
"use strict";

const assert = require("node:assert/strict");
const { STACKS, viewerTest } = require("./harness.js");
const { drag, timed } = require("./timed.js");

const MODULES = `# module aaaaaaaa addr=line path=/srv/app source=/src/app.c 0
# module bbbbbbbb addr=offset path=/usr/lib/libz.so.1 0
`;
const SOURCE = ["void work(void) {", "\tadd(\"<b>\");", "\tdeflate();", "}", "int main(void) {", "\twork();", "\twork();"]
	.map((text, i) => `# source ${i + 1} file=/src/app.c text=${encodeURIComponent(text)} 0\n`).join("");
const at = (name, line) => `${name}@aaaaaaaa+0x${line}`;
const LOCATED = MODULES + timed([
	[1, "app", `${at("main", 6)};${at("work", 2)}`, 0, 500],
	[1, "app", `${at("main", 7)};${at("work", 3)};deflate@bbbbbbbb+0x10`, 500, 800],
	[1, "app", `${at("work", 2)};${at("work", 2)}`, 800, 1000],
]);

/** "SELF TOTAL LINE" for each line that has weight. */
async function hotLines({ page }) {
	const rows = await page.$$eval("aside tr:has(td)", (all) => all.map((row) => [...row.cells].slice(0, 3).map((cell) => cell.textContent)));
	return rows.filter(([, total]) => total).map((cells) => cells.join(" ").trim());
}

viewerTest("the bar gives a frame's module, file and line", async (viewer) => {
	await viewer.open(LOCATED);
	await viewer.hover("main");
	assert.equal(await viewer.text(".pep-place"), "app · app.c:6");
	await viewer.hover("deflate");
	assert.equal(await viewer.text(".pep-place"), "libz.so.1");
	assert.equal(await viewer.page.locator("aside").count(), 0);
});

viewerTest("the source pane gives the lines' shares, for the span and the zoom", async (viewer) => {
	const lines = () => hotLines(viewer);
	await viewer.open(LOCATED + SOURCE);
	// A line that calls itself counts once.
	await viewer.eventually(lines, ["70.00% 70.00% 2", "30.00% 3"]);
	assert.equal(await viewer.text("aside h2"), "work");
	assert.match(await viewer.text("aside table"), /add\("<b>"\);/);
	await viewer.click("main");
	await viewer.eventually(lines, ["62.50% 6", "37.50% 7"]);
	await viewer.click("work");
	await viewer.eventually(lines, ["62.50% 62.50% 2", "37.50% 3"]);
	assert.match(await viewer.text("aside caption"), /app.c · shares of zoom$/);
	await drag(viewer, 0.4, 0.6);
	await viewer.eventually(lines, ["50.00% 50.00% 2", "50.00% 3"]);
	await viewer.click("deflate");
	await viewer.eventually(() => viewer.text(".pep-lines"), "No source lines are known for this.");
}, { viewport: { width: 1032, height: 800 } });

viewerTest("the source pane starts at the program's own code, not in a library's header", async (viewer) => {
	await viewer.open(`${MODULES}${SOURCE}# module cccccccc addr=line path=/srv/app source=/usr/include/c++/12/map 0
# source 9 file=/usr/include/c++/12/map text=return%20node%3B 0
${at("main", 6)} 10\n${at("main", 6)};${at("work", 2)};find@cccccccc+0x9 90\n`);
	await viewer.eventually(() => viewer.text("aside h2"), "work");
	await viewer.click("find");
	await viewer.eventually(() => hotLines(viewer), ["100.00% 100.00% 9"]);
});

viewerTest("the source pane follows the keys, and the address keeps it closed", async (viewer) => {
	await viewer.open(LOCATED + SOURCE);
	await viewer.press("ArrowUp");
	await viewer.eventually(() => viewer.text("aside h2"), "main");
	await viewer.press("s");
	await viewer.page.reload();
	assert.equal(await viewer.page.isVisible("aside"), false);
	await viewer.button("Source").click();
	assert.equal(await viewer.page.isVisible("aside"), true);
});

viewerTest("a small window starts without the source pane", async (viewer) => {
	await viewer.open(LOCATED + SOURCE);
	assert.equal(await viewer.page.isVisible("aside"), false);
	await viewer.button("Source").click();
	await viewer.page.reload();
	assert.equal(await viewer.page.isVisible("aside"), true);
	assert.ok((await viewer.page.locator(".pep-pane").boundingBox()).height >= 64);
}, { viewport: { width: 600, height: 400 } });

viewerTest("with modules, colours tell whose code a frame is; a named palette does not", async (viewer) => {
	const input = `${MODULES}${at("main", 1)};deflate@bbbbbbbb+0x10;read_[k];[waiting] 1\n${at("main", 1)};script_[j] 1\n`;
	await viewer.open(input);
	const keys = await viewer.page.$$eval(".pep-legend span", (all) => all.map((key) => [key.textContent, key.querySelector("rect").getAttribute("fill")]));
	const channels = (color) => color.match(/\d+/g).map(Number);
	const distance = (a, b) => Math.hypot(...channels(a).map((channel, i) => channel - channels(b)[i]));
	const nearestKey = async (name) => {
		const { fill } = await viewer.box(name);
		return keys.reduce((best, key) => (distance(key[1], fill) < distance(best[1], fill) ? key : best))[0];
	};
	assert.deepEqual(await Promise.all(["main", "deflate", "read", "script", "[waiting]"].map(nearestKey)),
		["own code", "libraries", "kernel", "JIT", "waiting"]);

	await viewer.open(input, "--colors", "hot");
	const located = await viewer.boxes();
	await viewer.open(input.replace(/@\w+\+\w+/g, ""), "--colors", "hot");
	assert.deepEqual(located, await viewer.boxes());
});

viewerTest("the page gives the recording's facts and warnings", async (viewer) => {
	const warnings = ["Stacks were <b>truncated</b>", "The program crashed", "Frames have no name", "The host was busy"];
	await viewer.open(`# meta recording profiler=perf event=cpu-clock rate=999 length=2.5 0\n${STACKS}${
		warnings.map((text, i) => `# meta warning kind=k${i} text=${encodeURIComponent(text)} 0\n`).join("")}`);
	assert.equal(await viewer.text(".pep-about p span"), "100 samples | perf | cpu-clock at 999 Hz | recorded for 2.5 s");
	assert.equal(await viewer.text(".pep-warning"), `${warnings[0]} | ${warnings[1]} | 2 more warnings`);
	await viewer.page.locator(".pep-warning").last().click();
	assert.equal(await viewer.text(".pep-caution"), warnings.join(" | "));
	assert.match(await viewer.page.textContent(".pep-static"), /Warning: The program crashed/);
});

viewerTest("a heap says whether it is in use or allocated", async (viewer) => {
	for (const [type, words] of [["inuse_space", "2 KiB in use"], ["alloc_space", "2 KiB allocated"],
		["peak_space", "2 KiB in use at the peak"], ["leaked_space", "2 KiB never freed"]]) {
		await viewer.open(`# meta profile unit=bytes 0\n# meta weight type=${type} 0\nmain 2048\n`);
		assert.equal(await viewer.text(".pep-about p"), words);
		assert.ok((await viewer.page.textContent(".pep-static")).includes(words));
	}
});
