// The review of the moves played: which one threw the win away, and what would have kept it.

import { moveWords, startsWith } from "../cards/moves.js";
import { byId, fill, html, withCode } from "../lib/dom.js";
import { capitalized, compact, counted } from "../lib/format.js";
import { Inquiry, isPending, largerBudget } from "../parts/solve.js";
import { isBlind } from "./adviser.js";

export class Review {
  #game;
  #adviser;
  #listener;
  #moves = [];
  #inquiry = null;
  #answer = null;

  /** `listener` is told that the review `changed`, and to `rewind` to a step and show a better move. */
  constructor(game, adviser, listener) {
    this.#game = game;
    this.#adviser = adviser;
    this.#listener = listener;
    byId("review").addEventListener("click", () => (isPending(this.#answer) ? this.#drop() : this.#begin()));
    byId("rewind").addEventListener("click", () => listener.rewind(this.mistake - 1, this.#answer.better_move));
  }

  /** The number of the move that lost, if one is known. */
  get mistake() {
    return this.#answer?.first_losing_move ?? null;
  }

  /** A review stands until its moves give way to others. */
  refresh() {
    if (startsWith(this.#game.line.after, this.#moves)) this.#show();
    else this.#drop();
  }

  #begin() {
    const { approach } = this.#adviser;
    const budget = this.#largerBudget || (isBlind(approach) ? undefined : approach.max_nodes);
    this.#moves = this.#game.moves;
    this.#report({ state: "queued" });
    const request = { ...this.#game.start, moves: this.#moves, max_nodes: budget };
    this.#inquiry = new Inquiry("/reviews", request, (answer) => this.#report(answer));
  }

  #drop() {
    this.#inquiry?.withdraw();
    this.#moves = [];
    this.#report(null);
  }

  #report(answer) {
    this.#answer = answer;
    this.#show();
    if (answer?.state === "done" && !isBlind(this.#adviser.approach)) this.#passOn(answer);
    this.#listener.changed();
  }

  /** So that hints go on from the better move, and the verdict agrees with the review. */
  #passOn({ won_until: wonUntil, lost_from: lostFrom, winning_line: line, max_nodes: budget }) {
    const learn = (verdict, played, moves) =>
      this.#adviser.learn({ verdict, after: this.#moves.slice(0, played), moves, max_nodes: budget });
    if (wonUntil !== null) learn("won", wonUntil, line);
    if (lostFrom !== null) learn("lost", lostFrom, []);
  }

  /** The budget for another go at a review that was left open, or false. */
  get #largerBudget() {
    const { state, verdict, lost_from: lostFrom, max_nodes: budget } = this.#answer ?? {};
    const isOpen = state === "done" && verdict !== "won" && lostFrom !== 0 && !this.mistake;
    return isOpen && largerBudget(budget) > budget && largerBudget(budget);
  }

  #show() {
    const larger = this.#largerBudget;
    const label = larger ? `Review with ${compact(larger)} nodes` : "Review my moves";
    fill(byId("review"), isPending(this.#answer) ? "Stop the review" : label);
    byId("review").disabled = !isPending(this.#answer) && !this.#game.moves.length;
    byId("rewind").hidden = !this.mistake;
    fill(byId("review-words"), this.#answer && reviewWords(this.#answer));
  }
}

function reviewWords(review) {
  const { state, notice, error, moves, first_losing_move: mistake, won_until: wonUntil, lost_from: lostFrom } = review;
  if (state === "failed") return withCode(capitalized(error));
  if (state !== "done") return withCode(notice ?? (state === "running" ? "Reviewing…" : "Waiting for a worker."));
  if (mistake) {
    return [
      html("strong", `Move ${mistake} threw the win away: `), moveWords(moves[mistake - 1]), ". ",
      "This would have kept it: ", moveWords(review.better_move), ".",
    ];
  }
  if (wonUntil === moves.length) return `No mistake in ${counted(moves.length, "move")}: none threw the win away.`;
  if (lostFrom === 0) return "No move is to blame: the game could not be won from the start.";
  const when = (played) => (played ? `after move ${played}` : "at the start");
  return [
    wonUntil !== null && `The game could still be won ${when(wonUntil)}. `,
    lostFrom !== null && `It was lost ${when(lostFrom)}. `,
    `A budget of ${counted(review.max_nodes, "node")} left the other positions open.`,
  ];
}
