import js from "@eslint/js";
import globals from "globals";

// Run from the repository's root, so that the pages' scripts are covered too.
export default [
  js.configs.recommended,
  { files: ["src/report/html/assets/**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["src/languages/**/*.cjs"], languageOptions: { globals: globals.node } },
  { files: ["tests/browser/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
