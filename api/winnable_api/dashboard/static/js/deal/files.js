// The position as a file, in each format that can hold it.

import { byId, fill, html } from "../lib/dom.js";
import { copyOnClick, save } from "../lib/transfer.js";

const format = byId("format");

let offered;

format.addEventListener("change", write);
copyOnClick(byId("copy-file"), text);
byId("save-file").addEventListener("click", () =>
  save(text(), `${offered.stem}-${format.value}.${format.value === "solvitaire" ? "json" : "txt"}`));

/** The text is left off the page if it would give away cards that the table hides. */
export function offerFiles({ variant, formats, after, cards }, number, showsText) {
  const stem = [variant, number ?? "deal", ...(after.length ? ["move", after.length] : [])].join("-");
  offered = { formats, stem, showsText };
  fill(byId("write-title"), after.length || !cards.length ? "This position as a file" : "This deal as a file");
  fill(format, Object.keys(formats).map((name) => html("option", { "data-key": name }, name)));
  byId("write").hidden = !format.options.length;
  write();
}

function text() {
  return offered.formats[format.value];
}

function write() {
  fill(byId("file"), offered.showsText ? text() : "The file names the hidden cards, so it is not shown here.");
}
