// The user's own game: the moves played and those undone. The server's referee makes every move.

import { startsWith } from "../cards/moves.js";
import { post } from "../lib/api.js";
import { eventually } from "../lib/page.js";

/** Fires `change` when its position does. */
export class Game extends EventTarget {
  /** The request for the deal, without moves. */
  start;
  /** The server's answer for the moves played. */
  position;
  /** The same for the moves played and then those undone. */
  line;

  #turn = Promise.resolve();

  constructor(start, position) {
    super();
    this.start = start;
    this.position = this.line = position;
  }

  get moves() {
    return this.position.after;
  }

  /** For moves that are known to be legal. It waits through an outage. */
  positionAfter(moves) {
    return eventually(() => this.#ask(moves));
  }

  /**
   * Goes to the position after the moves that `choose` gives, if it gives any. It is called once all
   * earlier steps are made, so that quick presses add up. A refusal leaves the game as it was.
   */
  step(choose) {
    const turn = this.#turn.then(async () => {
      const moves = choose();
      if (!moves) return;
      this.position = await this.#ask(moves);
      if (!startsWith(this.line.after, moves)) this.line = this.position;
      this.dispatchEvent(new Event("change"));
    });
    this.#turn = turn.catch(() => {});
    return turn;
  }

  #ask(moves) {
    return post("/positions", { ...this.start, after: moves });
  }
}
