// Paths are relative to the top of the checkout, where `make lint` runs ESLint.
import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/", "tests/fixtures/", "tests/bad/", "tests/fuzz/found/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    files: ["flamegraph/assets/**/*.js"],
    languageOptions: { globals: globals.browser },
  },
  {
    // Tests run in node, and hand functions to the page.
    files: ["tests/**/*.{js,mjs}", "docs/**/*.{js,mjs}"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
