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
    // The viewer's files are joined into one script, so they share a scope that
    // ESLint cannot see. tsc can, and reports the names that are undefined.
    files: ["flamegraph/assets/**/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
    rules: {
      "no-undef": "off",
      "no-unused-vars": ["error", { vars: "local" }],
    },
  },
  {
    // Tests run in node, and hand functions to the page.
    files: ["tests/**/*.{js,mjs}", "docs/**/*.{js,mjs}"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
