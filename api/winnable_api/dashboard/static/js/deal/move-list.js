// The list of a line's moves, in which a click goes to the position after one.

import { moveWords } from "../cards/moves.js";
import { byId, fill, html } from "../lib/dom.js";

const list = byId("moves");

export function onMoveClicked(goTo) {
  list.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button) goTo(Number(button.value));
  });
}

/** The keys reach every move, so these buttons are not stops of the Tab key. */
export function listMoves({ after, layouts }, mistake = null) {
  fill(list, after.map((move, index) => {
    const step = index + 1;
    return html("li", { class: step === mistake ? "mistake" : null },
      html("button", { tabindex: -1, value: step }, html("small", step), html("span", moveWords(move, layouts[step]))));
  }));
}

/** Scrolls only the list: scrollIntoView would move the page too. */
export function markCurrent(step) {
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const item = list.children[step - 1];
  item?.firstChild.setAttribute("aria-current", "step");
  list.scrollTop = item ? item.offsetTop - (list.clientHeight - item.offsetHeight) / 2 : 0;
}
