// On request, whether each legal move keeps the win.

import { moveWords } from "../cards/moves.js";
import { byId, fill, html, withCode } from "../lib/dom.js";
import { capitalized } from "../lib/format.js";
import { Inquiry, isPending } from "../parts/solve.js";

const WORDS = { won: "✓ Keeps the win", lost: "✕ Loses", unknown: "? Open" };

export class Marks {
  #game;
  #adviser;
  #changed;
  #position = null;
  #inquiry = null;
  #answer = null;

  /** `listener` is told that the marks `changed`, and to `play` a move that was clicked. */
  constructor(game, adviser, listener) {
    this.#game = game;
    this.#adviser = adviser;
    this.#changed = listener.changed;
    byId("marks").addEventListener("click", ({ target }) => {
      const move = target.closest("button")?.value;
      if (move) listener.play(move);
    });
  }

  /** The verdict after each legal move, as far as it is known. */
  get verdicts() {
    return this.#answer?.marks ?? {};
  }

  /** Marks the game's position if `isWanted`, and withdraws any other search. */
  refresh(isWanted) {
    const position = isWanted && this.#game.position.legal_moves.length ? this.#game.position : null;
    if (position === this.#position) return;
    this.#position = position;
    this.#inquiry?.withdraw();
    this.#show(position && { state: "queued" });
    if (!position) return;
    const request = { ...this.#game.start, ...this.#adviser.approach, after: position.after, line: "quick", marks: true };
    this.#inquiry = new Inquiry("/solves", request, (answer) => {
      this.#show(answer);
      this.#changed();
    });
  }

  #show(answer) {
    this.#answer = answer;
    const words = answer && (isPending(answer) ? answer.notice ?? "Trying each move…" : answer.error);
    fill(byId("marks"), words ? html("p.note", withCode(capitalized(words))) : Object.entries(WORDS).map(([verdict, heading]) => {
      const moves = Object.keys(this.verdicts).filter((move) => this.verdicts[move] === verdict);
      return moves.length > 0 && html("div", { class: verdict, "data-key": verdict },
        html("strong", heading), moves.map((move) => html("button", { value: move }, html("span", moveWords(move)))));
    }));
  }
}
