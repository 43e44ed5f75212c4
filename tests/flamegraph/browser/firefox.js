// Starts the Firefox that is installed. Playwright drives it over WebDriver BiDi.
"use strict";

const { firefox } = require("playwright-core");
const { findProgram } = require("./chromium.js");

function findFirefox() {
	return process.env.FIREFOX || findProgram("firefox-esr", "firefox");
}

function launchFirefox() {
	// With no name lookups, the browser's own services stay off the network.
	return firefox.launch({ channel: "moz-firefox", executablePath: findFirefox(), firefoxUserPrefs: { "network.dns.disabled": true } });
}

module.exports = { findFirefox, launchFirefox };
