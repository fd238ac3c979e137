// Watching: steps through the moves played and the player's line from there, or plays them.

import { moveWords, sameMoves } from "../cards/moves.js";
import { SLIDE_MS } from "../cards/table.js";
import { byId, fill } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { isBlind } from "./adviser.js";
import { listMoves, markCurrent } from "./move-list.js";
import { PLAIN_WORDS, showVerdict, turnedUnknown, wordsFor } from "./verdict.js";

const BUTTONS = { Home: "first", ArrowLeft: "back", " ": "play", ArrowRight: "forward", End: "last" };

export class Replay {
  /** What each key does. */
  keys = Object.fromEntries(Object.entries(BUTTONS).map(([key, id]) => [key, () => byId(id).click()]));

  #game;
  #table;
  #adviser;
  #line = null;
  #wanted = null;
  #step = 0;
  #timer = null;

  constructor(game, table, adviser) {
    this.#game = game;
    this.#table = table;
    this.#adviser = adviser;
    const actions = {
      first: () => this.goTo(0),
      back: () => this.goTo(this.#step - 1),
      play: () => (this.#timer ? this.#pause() : this.#play()),
      forward: () => this.goTo(this.#step + 1),
      last: () => this.goTo(this.#length),
    };
    for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
    byId("seek").addEventListener("input", ({ target }) => this.goTo(target.valueAsNumber));
  }

  /** The moves that led to the position on the table. */
  get moves() {
    return this.#line.after.slice(0, this.#step);
  }

  leave() {
    this.#pause();
    this.#wanted = null;
  }

  async refresh() {
    const { position } = this.#game;
    const line = [...position.after, ...this.#advise(position)];
    if (this.#wanted && sameMoves(line, this.#wanted)) return;
    this.#wanted = line;
    this.#load(position, position.after.length);
    if (line.length === position.after.length) return;
    const whole = await this.#game.positionAfter(line);
    if (this.#wanted === line) this.#load(whole, this.#step);
  }

  goTo(step) {
    this.#pause();
    if (step >= 0 && step <= this.#length) this.#show(step, SLIDE_MS);
  }

  get #length() {
    return this.#line.after.length;
  }

  /** Shows the verdict, and gives the moves that come with it. */
  #advise({ after, cards, won, layout }) {
    if (won || turnedUnknown(layout)) {
      this.#table.blame();
      showVerdict(won ? PLAIN_WORDS.won : PLAIN_WORDS.unnamed);
      return [];
    }
    this.#adviser.consider(after);
    const advice = this.#adviser.about(after);
    const words = wordsFor(advice, this.#adviser.approach, cards.length > 0 && !after.length, this.#table.seesHidden);
    showVerdict(words);
    this.#table.blame(after.length, words.blamed);
    return advice.moves ?? [];
  }

  #load(line, step) {
    const { approach } = this.#adviser;
    this.#pause();
    this.#line = line;
    byId("seek").max = this.#length;
    byId("player").hidden = byId("solution").hidden = !this.#length;
    fill(byId("moves-title"), isBlind(approach) ? `The ${approach.player} player’s game` : line.won ? "Solution" : "Moves");
    listMoves(line);
    this.#table.load(line.layouts, step);
    this.#describe(step);
  }

  #play() {
    if (!this.#length) return;
    byId("play").textContent = "Pause";
    // A screen reader could not keep up.
    byId("step").ariaLive = "off";
    this.#advance(this.#step === this.#length ? 0 : this.#step + 1);
  }

  #advance(step) {
    const pause = Number(byId("speed").value);
    this.#show(step, Math.min(SLIDE_MS, pause));
    if (step === this.#length) this.#pause();
    else this.#timer = setTimeout(() => this.#advance(step + 1), pause);
  }

  #pause() {
    clearTimeout(this.#timer);
    this.#timer = null;
    byId("play").textContent = "Play";
    byId("step").ariaLive = "polite";
  }

  #show(step, slideMs) {
    this.#table.show(step, slideMs);
    this.#describe(step);
  }

  #describe(step) {
    const { after, layouts, cards } = this.#line;
    this.#step = byId("seek").value = step;
    byId("first").ariaDisabled = byId("back").ariaDisabled = step === 0;
    byId("last").ariaDisabled = byId("forward").ariaDisabled = step === after.length;
    fill(byId("step"), step
      ? [`Move ${step} of ${after.length}: `, moveWords(after[step - 1], layouts[step])]
      : [cards.length ? "The deal" : "The board", after.length > 0 && `, with ${counted(after.length, "move")} to go`]);
    markCurrent(step);
  }
}
