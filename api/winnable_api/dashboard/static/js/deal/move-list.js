// The list of a line's moves, in which a click goes to the position after one.

import { dealsWords, isStockMove, moveWords } from "../cards/moves.js";
import { byId, html } from "../lib/dom.js";

const list = byId("moves");

export function onMoveClicked(goTo) {
  list.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button) goTo(Number(button.value));
  });
}

/** Only the items that differ from those listed are drawn anew. */
export function listMoves({ after, layouts }, mistake = null) {
  const items = itemsOf(after, layouts, mistake);
  const differs = [...list.children].findIndex((item, index) => item.dataset.moves !== items[index]?.moves.join(" "));
  while (differs >= 0 && list.children.length > differs) list.lastChild.remove();
  list.append(...items.slice(list.children.length).map((item) => listItem(item, layouts[item.last])));
  items.forEach(({ last }, index) => list.children[index].classList.toggle("mistake", last === mistake));
}

/** Scrolls only the list: scrollIntoView would move the page too. */
export function markCurrent(step) {
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const item = step ? [...list.children].find(({ firstChild }) => Number(firstChild.value) >= step) : null;
  item?.firstChild.setAttribute("aria-current", "step");
  list.scrollTop = item ? item.offsetTop - (list.clientHeight - item.offsetHeight) / 2 : 0;
}

/** A run of deals is one item. A mistake, and a deal that PySolFC makes, stay apart. */
function itemsOf(after, layouts, mistake) {
  const folds = (step) => isStockMove(after[step - 1]) && step !== mistake && !layouts[step].automatic;
  const items = [];
  after.forEach((move, index) => {
    const last = index + 1;
    const earlier = index && folds(index) && folds(last) ? items.pop().moves : [];
    items.push({ moves: [...earlier, move], last });
  });
  return items;
}

/** The keys reach every move, so these buttons are not stops of the Tab key. */
function listItem({ moves, last }, layout) {
  const words = moves.length > 1 ? dealsWords(moves, layout) : moveWords(moves[0], layout);
  return html("li", { "data-moves": moves.join(" ") },
    html("button", { tabindex: -1, value: last }, html("small", last - moves.length + 1), html("span", words)));
}
