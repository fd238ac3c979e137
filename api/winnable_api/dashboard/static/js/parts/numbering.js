// Whose deal numbers a form asks for.

import { html } from "../lib/dom.js";

const PYSOLFC = "pysolfc";

/** As PySolFC shows a deal's number. The server reads the rest. */
export const isShownNumber = (text) => /^\s*(#|ms)/i.test(text);

const OWNERS = {
  pysolfc: "PySolFC",
  "pysolfc-ms": "PySolFC",
  greenfelt: "Green Felt",
  kpat: "KPatience",
  microsoft: "Microsoft",
  solvitaire: "Solvitaire",
  ksolve: "KSolve",
  "klondike-solver": "Klondike-Solver",
};

/** What goes before "deal 5" to say whose number that is. */
export const ownerOf = (numbering) => (OWNERS[numbering] ? `${OWNERS[numbering]} ` : "");

/** Such as "Green Felt deal 5". */
export function dealTitle(deal, numbering) {
  return `${ownerOf(numbering) ? `${ownerOf(numbering)}deal` : "Deal"} ${numbering === "pysolfc-ms" ? "ms" : ""}${deal}`;
}

/**
 * Keeps a form's numbering in step with a `pysolfc-…` variant, and with a number typed as PySolFC
 * shows it. Once the numbering has been chosen, it only offers to: other numbers are other cards.
 * Gives the function that chooses one.
 */
export function offerNumbering(editor, select, numberInput) {
  let isChosen = false;
  const offer = html("button.plain.offer", { type: "button" }, "Use PySolFC’s numbering");
  const follow = () => {
    const fits = editor.game.variant.startsWith(`${PYSOLFC}-`) || isShownNumber(numberInput.value);
    if (!isChosen) select.value = fits ? PYSOLFC : select.options[0].value;
    offer.hidden = !fits || select.value.startsWith(PYSOLFC);
  };
  const choose = (numbering) => {
    isChosen = true;
    select.value = numbering;
    follow();
  };
  select.closest("label").after(offer);
  offer.addEventListener("click", () => {
    choose(PYSOLFC);
    select.focus();
  });
  select.addEventListener("change", () => choose(select.value));
  editor.addEventListener("change", follow);
  numberInput.addEventListener("input", follow);
  follow();
  return choose;
}
