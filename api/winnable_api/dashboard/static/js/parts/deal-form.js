// Choosing a deal: by its number, pasted, or from a file.

import { post } from "../lib/api.js";
import { byId, fill } from "../lib/dom.js";
import { digits, followSource, onSubmit, readFile } from "../lib/forms.js";
import { limits } from "../lib/page.js";
import { changesOf, rulesInWords } from "./catalog.js";
import { linkTo } from "./deal-link.js";
import { isShownNumber, offerNumbering } from "./numbering.js";
import { RulesEditor } from "./rules-editor.js";

/** The tab keeps what the reader of a file passed over, for the page that shows the deal. */
export const skippedKey = (address) => `winnable-skipped ${new URL(address).search}`;

const form = byId("choose");
const { elements } = form;
const editor = new RulesEditor(form.querySelector(".rules-editor"));
const chooseNumbering = offerNumbering(editor, elements.numbering, elements.deal);

// The deal on the table, and a function that gives the player who is chosen for it.
let shown = null;
let playerInUse = () => ({});
let showsCards = false;

const USUAL_PLACEHOLDER = elements.text.placeholder;

followSource(form);
onSubmit(form, async (view) => {
  const source = await readSource();
  const position = await post("/positions", { ...editor.game, ...source, after: elements.after.value });
  if (shown && source.text === textOf(shown)) position.name = shown.name;
  const address = linkTo(position, { view: position.after.length ? "play" : view, approach: playerInUse() });
  if (position.skipped.length) sessionStorage.setItem(skippedKey(address), JSON.stringify(position.skipped));
  location.assign(address);
});
byId("play-deal").disabled = false;

/** With no deal on the table, the panel of rules is free to follow the form. */
export function startEmpty() {
  editor.describeIn(byId("words"));
}

/** Starts the form from the deal that is shown, so that a change of rules keeps its cards. */
export function startFrom(position, getPlayer) {
  [shown, playerInUse] = [position, getPlayer];
  const game = { variant: position.variant, rules: changesOf(position) };
  const restore = () => {
    editor.game = game;
    if (position.deal === null) paste(showsCards ? textOf(position) : "");
    else number(position);
  };
  fill(byId("words-title"), "The rules of this deal");
  fill(byId("words"), rulesInWords(position));
  editor.addEventListener("change", () => {
    byId("other-rules").hidden = JSON.stringify(editor.game) === JSON.stringify(game);
  });
  restore();
  editor.describeIn(byId("other-words"));
  // "Back" brings the form as it was sent, which was for another deal.
  addEventListener("pageshow", restore);
}

/** While the table hides cards, the box does not name them. Left empty, it stands for them. */
export function showCardsInForm(shows) {
  if (shown.deal !== null) return;
  elements.text.placeholder = shows ? USUAL_PLACEHOLDER : "The deal on the table, whose cards are not all shown";
  if (shows !== showsCards && ["", textOf(shown)].includes(elements.text.value)) elements.text.value = shows ? textOf(shown) : "";
  showsCards = shows;
}

export function editBoard(text) {
  paste(text);
  elements.text.focus();
}

const textOf = ({ cards, start }) => (cards.length ? cards.join(" ") : start);

function paste(text) {
  elements.text.value = text;
  setSource("text");
}

function number({ deal, numbering }) {
  const isMicrosofts = numbering === "pysolfc-ms";
  elements.deal.value = isMicrosofts ? `ms${deal}` : deal;
  chooseNumbering(isMicrosofts ? "pysolfc" : numbering);
  setSource("deal");
}

function setSource(source) {
  elements.source.value = source;
  elements.after.value = "";
  form.dispatchEvent(new Event("change"));
}

async function readSource() {
  switch (elements.source.value) {
    case "deal": {
      const typed = elements.deal.value;
      return { deal: isShownNumber(typed) ? typed.trim() : digits(elements.deal), numbering: elements.numbering.value };
    }
    case "text":
      return { text: elements.text.value || (shown?.deal === null && !showsCards ? textOf(shown) : "") };
    default: {
      // The server gets the bytes, since it knows more encodings than a browser does.
      const address = await readFile(elements.file_base64, limits.dealBytes, "readAsDataURL");
      return { file_base64: address.split(",")[1] ?? "" };
    }
  }
}
