// What build/bundle.js puts in place of these names.

declare const DEFINITIONS: import("./completion.js").Definitions;
/** The text of tools.css. */
declare const TOOLS_STYLE: string;
