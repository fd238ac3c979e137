// Choosing a deal: by its number, pasted, or from a file.

import { post } from "../lib/api.js";
import { byId } from "../lib/dom.js";
import { digits, followSource, onSubmit, readFile } from "../lib/forms.js";
import { limits } from "../lib/page.js";
import { linkTo } from "./deal-link.js";
import { RulesEditor } from "./rules-editor.js";

const form = byId("choose");
const { elements } = form;

export const editor = new RulesEditor(form.querySelector(".rules-editor"));

followSource(form);
onSubmit(form, async () => {
  const origin = await readOrigin();
  location.assign(linkTo(await post("/deals", { ...editor.game, ...origin }), origin));
});

/** Starts the form from the deal that is shown. */
export function suggest(game, { deal = 1, numbering = "winnable" }) {
  editor.game = game;
  elements.deal.defaultValue = deal;
  elements.numbering.value = numbering;
}

async function readOrigin() {
  switch (elements.source.value) {
    case "deal":
      return { deal: digits(elements.deal), numbering: elements.numbering.value };
    case "text":
      return { text: elements.text.value };
    default: {
      // The server gets the bytes, since it knows more encodings than a browser does.
      const address = await readFile(elements.file_base64, limits.dealBytes, "readAsDataURL");
      return { file_base64: address.split(",")[1] ?? "" };
    }
  }
}
