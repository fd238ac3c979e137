// Steps through a solution or plays it, by buttons and keys.

import { byId, fill, html } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { cardName } from "./faces.js";
import { DEAL, parseMove } from "./positions.js";

const SLIDE_MS = 260;

const KEYS = { Home: "first", ArrowLeft: "back", " ": "play", ArrowRight: "forward", End: "last" };

export class Player {
  #table;
  #positions;
  #moves;
  #step = 0;
  #timer = null;

  #actions = {
    first: () => this.#seek(0),
    back: () => this.#seek(this.#step - 1),
    play: () => (this.#timer ? this.#pause() : this.#play()),
    forward: () => this.#seek(this.#step + 1),
    last: () => this.#seek(this.#moves.length),
  };

  constructor(table, positions, moves) {
    this.#table = table;
    this.#positions = positions;
    this.#moves = moves;
    for (const [id, action] of Object.entries(this.#actions)) byId(id).addEventListener("click", action);
    document.addEventListener("keydown", (event) => this.#onKey(event));
    byId("seek").max = moves.length;
    byId("seek").addEventListener("input", ({ target }) => this.#seek(target.valueAsNumber));
    byId("moves").replaceChildren(...moves.map((move, index) => this.#listItem(move, index + 1)));
    byId("player").hidden = byId("solution").hidden = false;
    table.load(positions);
    this.#show(0);
  }

  /** The arrow keys reach every move, so these buttons are not stops of the Tab key. */
  #listItem(move, step) {
    const button = html("button", { tabindex: -1 }, html("small", step), moveWords(move));
    button.addEventListener("click", () => {
      this.#seek(step);
      byId("moves").focus({ preventScroll: true });
    });
    return html("li", button);
  }

  #onKey(event) {
    const { key, target } = event;
    if (!KEYS[key] || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (target.closest("form, select, pre") || (key === " " && target.closest("button"))) return;
    event.preventDefault();
    this.#actions[KEYS[key]]();
  }

  #play() {
    byId("play").textContent = "Pause";
    // A screen reader could not keep up.
    byId("step").ariaLive = "off";
    this.#advance(this.#step === this.#moves.length ? 0 : this.#step + 1);
  }

  #advance(step) {
    const pause = Number(byId("speed").value);
    this.#show(step, Math.min(SLIDE_MS, pause));
    if (step === this.#moves.length) this.#pause();
    else this.#timer = setTimeout(() => this.#advance(step + 1), pause);
  }

  #pause() {
    clearTimeout(this.#timer);
    this.#timer = null;
    byId("play").textContent = "Play";
    byId("step").ariaLive = "polite";
  }

  #seek(step) {
    this.#pause();
    if (step >= 0 && step <= this.#moves.length) this.#show(step, SLIDE_MS);
  }

  #show(step, slideMs) {
    const total = this.#moves.length;
    this.#table.show(this.#positions[step], slideMs);
    this.#step = byId("seek").value = step;
    byId("first").ariaDisabled = byId("back").ariaDisabled = step === 0;
    byId("last").ariaDisabled = byId("forward").ariaDisabled = step === total;
    fill(byId("step"), step
      ? [`Move ${step} of ${total}: `, moveWords(this.#moves[step - 1])]
      : `The deal, with ${counted(total, "move")} to go`);
    markCurrent(byId("moves"), step);
  }
}

function moveWords(move) {
  if (move === DEAL) return "Deal from the stock";
  const { card, column } = parseMove(move);
  return [cardName(card), column ? ` to column ${column}` : " to its foundation"];
}

/** Scrolls only the list: scrollIntoView would move the page too. */
function markCurrent(list, step) {
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const item = list.children[step - 1];
  item?.firstChild.setAttribute("aria-current", "step");
  list.scrollTop = item ? item.offsetTop - (list.clientHeight - item.offsetHeight) / 2 : 0;
}
