import js from "@eslint/js";
import globals from "globals";

const MARKUP = /^(innerHTML|outerHTML|insertAdjacentHTML|srcdoc|setHTMLUnsafe|createContextualFragment)$/;

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-eval": "error", "no-new-func": "error", "prefer-const": "error" } },
  { files: ["build/**", "browser/**", "comparison/**", "tests/**"], languageOptions: { globals: globals.node } },
  { files: ["browser/**"], languageOptions: { globals: globals.browser } },
  {
    files: ["page/**/*.js", "tools/**/*.js"],
    languageOptions: { globals: { ...globals.browser, DEFINITIONS: "readonly", TOOLS_STYLE: "readonly" } },
    rules: {
      "no-restricted-syntax": [
        "error",
        { selector: `Identifier[name=${MARKUP}]`, message: "A mod's text must never become HTML." },
      ],
    },
  },
];
