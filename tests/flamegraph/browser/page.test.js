// The look of the page, the static picture beside the viewer's, and safety.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { ROOT, STACKS, draw, scratch, viewerTest } = require("./harness.js");

const KINDS = "main;run_[j];small_[i];read_[k] 1234\nmain;wait;--;wake_[w];other_[x] 700.5\nmain 66\n";
const PAIRS = "main;gone 30 0\nmain;grew;leaf_[k] 10 60\nmain;shrank 40 20\nmain 5 7\n";
const PALETTES = "warm hot mem io wakeup chain java js perl python rust red green blue aqua yellow purple orange".split(" ");
const LONG_NAMES = fs.readFileSync(path.join(ROOT, "tests/support/labels.tsv"), "utf8").trim().split("\n")
	.map((line) => line.split("\t")[0]);

function luminance(color) {
	const channels = color === "#fff" ? [255, 255, 255] : color === "#000" ? [0, 0, 0] : color.match(/[\d.]+/g).map(Number);
	const [r, g, b] = channels.map((c) => (c <= 10 ? c / 255 / 12.92 : ((c / 255 + 0.055) / 1.055) ** 2.4));
	return 0.2126 * r + 0.7152 * g + 0.0722 * b;
}

function contrast(a, b) {
	const [dark, light] = [a, b].map(luminance).sort((x, y) => x - y);
	return (light + 0.05) / (dark + 0.05);
}

function style(viewer, selector, property) {
	return viewer.page.$eval(selector, (element, name) => getComputedStyle(element)[name], property);
}

/** The C program and the script each work out numbers, colours, labels and places. */
async function assertSamePicture(viewer, input, ...options) {
	await viewer.open(input, "--width", "1100", "--fontwidth", "0.6", ...options);
	const top = (boxes) => boxes.find(({ label }) => label === "all").y;
	const [live, fixed] = [[await viewer.boxes(), 0], [await viewer.staticBoxes(), 10]].map(([boxes, margin]) =>
		boxes.map((box) => ({ ...box, x: box.x - margin, y: box.y - top(boxes) })).sort((a, b) => a.y - b.y || a.x - b.x));
	const rough = (box, other) => ({
		...box,
		x: Math.abs(box.x - other?.x) < 0.02,
		width: Math.abs(box.width - other?.width) < 1.02,
	});
	assert.deepEqual(live.map((box, i) => rough(box, fixed[i])), fixed.map((box) => rough(box, box)), options.join(" "));
}

viewerTest("the viewer starts with the same picture as the static one", async (viewer) => {
	await assertSamePicture(viewer, KINDS);
	await assertSamePicture(viewer, KINDS, "--colors", "chain", "--inverted", "--height", "22", "--total", "3000");
	await assertSamePicture(viewer, KINDS, "--colordiffusion", "--reverse", "--factor", "0.003", "--countname", "ticks");
	await assertSamePicture(viewer, `${STACKS}main;load 3\n`, "--flamechart", "--reverse", "--colors", "hot");
	await assertSamePicture(viewer, STACKS, "--flamechart", "--minwidth", "12%");
	await assertSamePicture(viewer, PAIRS, "--total", "100");
	await assertSamePicture(viewer, PAIRS, "--negate", "--diff-self", "--diff-before");
	await assertSamePicture(viewer, PAIRS, "--reverse", "--diff-self");
	await assertSamePicture(viewer, `# meta profile unit=microseconds 0\n${KINDS}`, "--factor", "700");
	await assertSamePicture(viewer, `# meta profile unit=bytes 0\n${KINDS}`);
	await assertSamePicture(viewer, Buffer.from("caf\xc3\xa9;\xff\x1b 100%; a  2\n", "latin1"), "--encoding", "ISO-8859-1");
});

viewerTest("the viewer shortens names as the static picture does", async (viewer) => {
	const tower = [...new Set(LONG_NAMES)].join(";");
	for (const widths of [[37, 52, 67, 88, 110, 131, 153, 189, 253], [225, 340, 515]])
		await assertSamePicture(viewer, widths.map((width, i) => `t${i};${tower} ${width + 0.3}\n`).join(""), "--height", "11");
	await assertSamePicture(viewer, `${tower} 1\nrest 9\n`, "--truncate-text-right", "--height", "11");
}, { viewport: { width: 1200, height: 900 } });

viewerTest("labels stay within their boxes, and titles off them", async (viewer) => {
	const names = [...LONG_NAMES, "WWW_MMM_WINDOW_MANAGER_MAIN_MEMORY_WORKER", "日本語の関数の名前がとても長い場合の表示"];
	const input = names.map((name, i) => `${name} ${5 + (i % 9)}\n`).join("");
	const overflows = (selector) => viewer.page.$$eval(`${selector} rect + text`, (labels) => labels
		.filter((label) => label.getBoundingClientRect().right > label.previousSibling.getBoundingClientRect().right + 0.5)
		.map((label) => label.textContent));
	const title = "A long title, ".repeat(30);
	for (const options of [["--inverted"], ["--fontsize", "20", "--height", "26", "--fonttype", "DejaVu Sans, Verdana"]]) {
		const all = ["--title", title, "--subtitle", title, "--width", "3000", ...options];
		await viewer.open(input, ...all);
		assert.deepEqual(await overflows(".pep-pane"), []);
		await viewer.open(input, ...all, "--no-javascript");
		assert.deepEqual(await overflows("#frames"), []);
		const [heading, subtitle, frames] = await Promise.all(
			["#title", "#subtitle", "#frames"].map((id) => viewer.page.$eval(id, (element) => element.getBoundingClientRect().toJSON())));
		assert.ok(heading.right <= 3000 && heading.bottom <= subtitle.top + 1 && subtitle.bottom <= frames.top);
	}
});

viewerTest("the width follows the window unless --width is given", async (viewer) => {
	const spills = () => viewer.page.$$eval(".pep-app :is(button, h1, .pep-figure)", (elements) =>
		elements.filter((element) => element.getBoundingClientRect().right > innerWidth).length);
	await viewer.open(PAIRS, "--title", "A long title, ".repeat(30));
	await viewer.hover("grew");
	for (const width of [2500, 800]) {
		await viewer.page.setViewportSize({ width, height: 600 });
		await viewer.page.waitForFunction((least) => Math.abs(document.querySelector(".pep-pane rect").getBBox().width - least) < 40, width);
		assert.equal(await spills(), 0);
	}
	await viewer.open(STACKS, "--width", "500");
	assert.equal((await viewer.box("all")).width, 479);
});

viewerTest("light and dark follow the system, unless colours are given", async (viewer) => {
	const isDark = async () => luminance(await style(viewer, ".pep-app", "backgroundColor")) < 0.1;
	await viewer.open(STACKS);
	assert.equal(await isDark(), true);
	assert.ok(contrast(await style(viewer, "h1", "color"), await style(viewer, ".pep-app", "backgroundColor")) > 7);
	await viewer.page.emulateMedia({ colorScheme: "light" });
	await viewer.page.waitForSelector(".pep-app:not(.pep-dark)");
	assert.equal(await isDark(), false);
	await viewer.open(STACKS, "--bgcolors", "#102030");
	assert.ok(contrast(await style(viewer, "h1", "color"), "rgb(16,32,48)") > 7);
	await viewer.page.emulateMedia({ colorScheme: "dark" });
	await viewer.open(STACKS, "--uicolor", "#123", "--stroke-color", "#456");
	assert.equal(await isDark(), false);
	assert.equal(await style(viewer, "h1", "color"), "rgb(17, 34, 51)");
	assert.equal(await style(viewer, ".pep-pane rect", "stroke"), "rgb(68, 85, 102)");
	await viewer.open(STACKS, "--no-javascript");
	assert.ok(luminance(await style(viewer, ".pep-paper", "fill")) < 0.1);
	assert.ok(luminance(await style(viewer, "#title", "fill")) > 0.7);
}, { colorScheme: "dark" });

viewerTest("labels are legible on every colour", async (viewer) => {
	const input = `${Array.from({ length: 30 }, (_, i) => `f${i}${["", "_[k]", "_[i]", "_[j]", "::g"][i % 5]}`).join(";")} 1\n`;
	const ramp = Array.from({ length: 12 }, (_, i) => `f${i} ${i * 2} 11\n`).join("");
	for (const args of [...PALETTES.map((palette) => [input, "--colors", palette]), [ramp]]) {
		await viewer.open(...args);
		for (const { fill, ink } of [...await viewer.boxes(), ...await viewer.staticBoxes()])
			assert.ok(contrast(fill, ink) >= 4.5, `${args[2]}: ${ink} on ${fill}`);
	}
}, { colorScheme: "dark" });

viewerTest("a legend and marks tell kernel and inlined frames apart", async (viewer) => {
	await viewer.open(KINDS);
	assert.equal(await viewer.text(".pep-legend span"), "inlined | kernel | JIT | waker");
	assert.equal((await viewer.box("small")).italic, true);
	await viewer.hover("read");
	assert.equal(await viewer.text("#details small"), "kernel");
	await viewer.open(KINDS, "--colors", "hot");
	assert.equal(await viewer.text(".pep-legend span"), "inlined | kernel");
	assert.deepEqual((await viewer.boxes()).filter(({ mark }) => mark).map(({ label }) => label), ["small", "read"]);
	await viewer.open(KINDS, "--colors", "js");
	assert.equal(await viewer.text(".pep-legend span"), "built-in | kernel | system | inlined");
	assert.equal(await viewer.page.getAttribute(".pep-legend svg:has(path) rect", "fill"), "rgb(242,159,60)");
	await viewer.open(STACKS);
	assert.equal(await viewer.text(".pep-legend"), "");
});

viewerTest("the static picture shows in an <img>", async (viewer) => {
	const picture = viewer.page.locator(".pep-static text", { hasText: "write" });
	await viewer.open(STACKS);
	assert.equal(await picture.isVisible(), false);

	await viewer.page.goto(pathToFileURL(scratch("html", `<img src="${viewer.url}">`)).href);
	const { width, height } = await viewer.page.locator("img").boundingBox();
	assert.ok(width >= 1100 && height > 100 && height < 200, `${width} by ${height}`);
});

viewerTest("the static picture shows without JavaScript", async (viewer) => {
	await viewer.open(STACKS);
	assert.equal(await viewer.page.locator("#frames text", { hasText: "write" }).isVisible(), true);
}, { javaScriptEnabled: false });

viewerTest("the viewer runs in a sandboxed frame, which has no history", async (viewer) => {
	const source = pathToFileURL(draw(STACKS)).href;
	await viewer.page.goto(pathToFileURL(scratch("html", `<iframe sandbox="allow-scripts" width="900" height="500" src="${source}"></iframe>`)).href);
	const frame = viewer.page.frameLocator("iframe");
	await frame.getByRole("button", { name: "Table" }).click();
	assert.equal(await frame.locator("tbody tr").count(), 7);
});

viewerTest("the page says when the tree was pruned", async (viewer) => {
	await viewer.open(STACKS, "--max-frames", "5");
	assert.match(await viewer.text(".pep-warning"), /pruned: 3 narrow frames/);
	assert.equal((await viewer.box("all")).tooltip, "all (100 samples, 100%)");
	assert.ok(await viewer.box("[pruned]"));
});

viewerTest("markup in names and titles stays text, in the page and in the URL", async (viewer) => {
	const nasty = `]]></script><img src=x onerror="alert(1)">--> &amp %41 #?&=+'\\`;
	await viewer.open(`main;${nasty};__proto__ 1\nmain;other 1\n`,
		...["--title", "--subtitle", "--notes", "--nametype", "--countname", "--fonttype"].flatMap((flag) => [flag, nasty]));
	assert.equal(await viewer.text("h1"), nasty);
	assert.equal(await viewer.page.title(), nasty);
	await viewer.click(nasty);
	await viewer.search(nasty);
	await viewer.page.reload();
	assert.equal(await viewer.subject(), nasty);
	assert.equal(await viewer.text("#matched"), "50.00% matched, 100.00% of zoom");
	await viewer.press("f", "4");
	assert.equal(await viewer.page.getAttribute("tbody td:last-child", "title"), nasty);
	await viewer.press("ArrowDown", "h");
	await viewer.page.reload();
	assert.match(await viewer.text(".pep-chip"), /^Hidden: /);
	assert.equal(await viewer.page.locator("img").count(), 0);
	assert.equal(await viewer.page.locator("script").count(), 1);
});

viewerTest("--nameattr gives tooltips, attributes and working links", async (viewer) => {
	const target = path.basename(scratch("html", "<title>Source</title>"));
	const attributes = scratch("txt", `save\thref=${target}\ttitle=save (<b>&)\nload\tid=loader\tclass=slow\tg_extra=data-x='"1"'\n`);
	await viewer.open(STACKS, "--nameattr", attributes);
	assert.equal((await viewer.box("save")).tooltip, "save (<b>&)");
	assert.equal(await viewer.page.getAttribute(".pep-pane #loader.slow", "data-x"), '"1"');
	await viewer.click("save");
	await viewer.page.waitForURL(`**/${target}`);
	assert.equal(await viewer.page.title(), "Source");
});
