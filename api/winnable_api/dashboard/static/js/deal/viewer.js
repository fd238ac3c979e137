// The table with its two views, watching and playing, and the settings that both go by.

import { UNKNOWN } from "../cards/faces.js";
import { hasStock } from "../cards/geometry.js";
import { Table } from "../cards/table.js";
import { asProblem } from "../lib/api.js";
import { byId, fill } from "../lib/dom.js";
import { isBlind } from "./adviser.js";
import { listenToKeys } from "./keys.js";
import { onMoveClicked } from "./move-list.js";
import { Play } from "./play.js";
import { Replay } from "./replay.js";

// These ticks are the user's own, so they hold for the next deal in this tab and stay out of links.
const KEPT_TICKS = ["tell", "reveal", "mark"];

/** Fires `change` when anything that a link holds may have changed. */
export class Viewer extends EventTarget {
  /** "watch" or "play". */
  view;

  #game;
  #adviser;
  #table;
  #views;

  constructor(game, adviser, view) {
    super();
    this.view = view;
    this.#game = game;
    this.#adviser = adviser;
    this.#table = new Table(game.position.rules);
    this.#views = { watch: new Replay(game, this.#table, adviser), play: new Play(game, this.#table, adviser) };
    this.#listen();
    this.#keepTicks();
    const isPartial = hasUnknownCards(game.position);
    byId("who").querySelector("[value=thoughtful]").disabled = byId("reviewing").hidden = isPartial;
    if (isPartial && !isBlind(adviser.approach)) adviser.approach = { player: "expert" };
    byId("viewer").classList.toggle("has-cells", game.position.rules.cells > 0);
    byId("viewer").classList.toggle("has-stock", hasStock(game.position.rules));
    byId("viewer").hidden = false;
    this.#switchTo(view);
  }

  /** Whether the table names the cards that lie face down. */
  get showsHidden() {
    if (!hasHiddenCards(this.#game.position)) return true;
    return !isBlind(this.#adviser.approach) && (this.view === "watch" || byId("reveal").checked);
  }

  /** Whether the text that the deal was read from would give nothing away. */
  get showsSource() {
    return this.showsHidden || hasUnknownCards(this.#game.position);
  }

  get #current() {
    return this.#views[this.view];
  }

  #listen() {
    const on = (id, type, action) => byId(id).addEventListener(type, action);
    this.#game.addEventListener("change", () => this.#refresh());
    this.#adviser.addEventListener("change", () => this.#refresh());
    on("view-watch", "click", () => this.#switchTo("watch"));
    on("view-play", "click", () => this.#switchTo("play"));
    on("take-over", "click", () => this.#takeOver());
    on("table", "click", () => this.view === "watch" && this.#takeOver());
    on("who", "change", () => this.#choosePlayer());
    on("peek", "change", () => this.#choosePlayer());
    on("stop", "click", () => this.#adviser.stop());
    on("again", "click", () => this.#adviser.tryAgain(this.#game.moves));
    onMoveClicked((step) => this.#current.goTo(step));
    listenToKeys(() => this.#current.keys);
    // On "back" a browser may put into the controls what they held when the page was left.
    addEventListener("pageshow", () => this.#refresh());
  }

  #keepTicks() {
    for (const id of KEPT_TICKS) {
      const [tick, key] = [byId(id), `winnable-${id}`];
      tick.checked = (sessionStorage.getItem(key) ?? String(tick.defaultChecked)) === "true";
      tick.addEventListener("change", () => {
        sessionStorage.setItem(key, tick.checked);
        this.#refresh();
      });
    }
  }

  #switchTo(view) {
    this.#current.leave();
    this.view = byId("viewer").dataset.view = view;
    const { tries, ...once } = this.#adviser.approach;
    // The best of several tries is picked with hindsight, so its moves would be hints that cheat.
    if (view === "play" && tries) this.#adviser.approach = once;
    for (const name of Object.keys(this.#views)) byId(`view-${name}`).ariaPressed = name === view;
    this.#table.root.role = view === "play" ? "application" : "img";
    fill(byId("who-label"), view === "play" ? "Hints from" : "Played by");
    this.#refresh();
  }

  async #takeOver() {
    const { moves } = this.#current;
    try {
      await this.#game.step(() => moves);
      this.#switchTo("play");
    } catch (error) {
      fill(byId("step"), asProblem(error).message);
    }
  }

  #choosePlayer() {
    const player = byId("who").value;
    this.#adviser.approach = isBlind({ player }) ? { player, peek: byId("peek").checked } : {};
    this.#current.leave();
    this.#refresh();
  }

  #refresh() {
    const { approach } = this.#adviser;
    const sight = { hidden: this.showsHidden, peek: Boolean(approach.peek) };
    byId("who").value = approach.player ?? "thoughtful";
    byId("peek").checked = sight.peek;
    byId("peek").parentElement.hidden = !isBlind(approach) || !hasStock(this.#game.position.rules);
    byId("mark").parentElement.hidden = isBlind(approach);
    byId("reveal").parentElement.hidden = isBlind(approach) || !hasHiddenCards(this.#game.position);
    fill(byId("tell-label"), isBlind(approach) ? "Say if that player would win" : "Say if I can still win");
    this.#table.sight = sight;
    this.#current.refresh();
    this.dispatchEvent(new Event("change"));
  }
}

function hasHiddenCards({ layouts: [{ hidden, stock, waste }] }) {
  return hidden.some(Boolean) || stock.length + waste.length > 0;
}

function hasUnknownCards({ layouts: [{ columns, stock, waste, reserves }] }) {
  return [columns, stock, waste, reserves].flat(2).includes(UNKNOWN);
}
