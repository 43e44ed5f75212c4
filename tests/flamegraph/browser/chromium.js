// Starts the Chromium that is installed, for the tests and the benchmark.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { chromium } = require("playwright-core");

/** The first of these programs that is on PATH; undefined if there is none. */
function findProgram(...names) {
	const folders = (process.env.PATH ?? "").split(path.delimiter);
	return names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find((file) => fs.existsSync(file));
}

function findChromium() {
	return process.env.CHROMIUM || findProgram("chromium", "chromium-browser", "google-chrome");
}

function launchChromium() {
	return chromium.launch({
		executablePath: findChromium(),
		args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
	});
}

module.exports = { findChromium, findProgram, launchChromium };
