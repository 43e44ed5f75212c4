// The main tests once more, in Firefox. TEST_BROWSER=firefox runs any other file there.
"use strict";

process.env.TEST_BROWSER = "firefox";
for (const name of ["actions", "timeline", "lanes"]) require(`./${name}.test.js`);
