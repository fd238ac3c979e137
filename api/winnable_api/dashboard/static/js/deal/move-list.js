// The list of a line's moves, in which a click goes to the position after one.

import { moveWords } from "../cards/moves.js";
import { byId, html } from "../lib/dom.js";

const list = byId("moves");

export function onMoveClicked(goTo) {
  list.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button) goTo(Number(button.value));
  });
}

/** Only the moves that differ from those listed are drawn anew. */
export function listMoves({ after, layouts }, mistake = null) {
  const differs = [...list.children].findIndex((item, index) => item.dataset.move !== after[index]);
  while (differs >= 0 && list.children.length > differs) list.lastChild.remove();
  for (let step = list.children.length + 1; step <= after.length; step++) {
    list.append(listItem(step, after[step - 1], layouts[step]));
  }
  [...list.children].forEach((item, index) => item.classList.toggle("mistake", index + 1 === mistake));
}

/** Scrolls only the list: scrollIntoView would move the page too. */
export function markCurrent(step) {
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const item = list.children[step - 1];
  item?.firstChild.setAttribute("aria-current", "step");
  list.scrollTop = item ? item.offsetTop - (list.clientHeight - item.offsetHeight) / 2 : 0;
}

/** The keys reach every move, so these buttons are not stops of the Tab key. */
function listItem(step, move, layout) {
  return html("li", { "data-move": move },
    html("button", { tabindex: -1, value: step }, html("small", step), html("span", moveWords(move, layout))));
}
