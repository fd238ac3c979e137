// What the chosen player makes of each position of one deal. A position is the moves that led to it.

import { sameMoves, startsWith } from "../cards/moves.js";
import { limits } from "../lib/page.js";
import { Inquiry, largerBudget } from "../parts/solve.js";

export const isBlind = ({ player = "thoughtful" }) => player !== "thoughtful";

/** Fires `change` whenever it has something new to say. */
export class Adviser extends EventTarget {
  #start;
  #approach;
  #findings = [];
  #search = null;
  #scoring = null;

  /** `start` is a request for the deal, and `approach` has a solve's `player`, budget and the like. */
  constructor(start, approach) {
    super();
    this.#start = start;
    this.#approach = approach;
  }

  get approach() {
    return this.#approach;
  }

  /** Another player starts afresh. */
  set approach(approach) {
    this.rest();
    this.#approach = approach;
    this.#findings = [];
    this.#scoring = null;
  }

  /**
   * A finished solve with the `moves` from here on, or how the search is getting on: its `state` is
   * then `queued`, `running`, `stopped` or `failed`. Null if nobody has asked.
   */
  about(moves) {
    return this.#finding(moves) ?? (this.#isSearching(moves) ? this.#search.progress : null);
  }

  /** Has this position solved, unless it is known. A search of any other is withdrawn. */
  consider(moves) {
    if (this.#isSearching(moves) || (this.#scoring && sameMoves(this.#scoring.after, moves) && this.#finding(moves))) return;
    this.rest();
    if (this.#finding(moves)) return;
    const search = { after: moves, progress: { state: "queued" } };
    this.#search = search;
    search.inquiry = new Inquiry("/solves", { ...this.#start, ...this.#approach, after: moves }, (answer) => {
      search.progress = answer;
      if (answer.state === "done") this.learn({ ...answer, after: moves });
      else this.#announce();
    });
  }

  /** As `about`, for the line that brings most cards home. It starts the search if there is none. */
  bestScore(moves) {
    const { after, progress } = this.#scoring ?? {};
    if (after && sameMoves(after, moves)) return progress;
    const isFollowed = progress?.state === "done" && startsWith(moves, after) && startsWith([...after, ...progress.moves], moves);
    if (isFollowed) return restOf({ ...progress, after }, moves);
    this.#scoring?.inquiry.withdraw();
    const scoring = { after: moves, progress: { state: "queued" } };
    scoring.inquiry = new Inquiry("/solves", { ...this.#start, ...this.#approach, after: moves, score: true }, (answer) => {
      scoring.progress = answer;
      this.#announce();
    });
    this.#scoring = scoring;
    return scoring.progress;
  }

  /** Keeps a `verdict` for the position `after` some moves, with any `moves` that go on from it. */
  learn(finding) {
    this.#findings.push({ state: "done", moves: [], ...finding });
    // A link must hold the budget that this verdict took.
    if (finding.max_nodes > (this.#approach.max_nodes ?? limits.defaultNodes)) {
      this.#approach = { ...this.#approach, max_nodes: finding.max_nodes };
    }
    this.#announce();
  }

  rest() {
    if (this.#scoring?.progress.state !== "done") {
      this.#scoring?.inquiry.withdraw();
      this.#scoring = null;
    }
    this.#search?.inquiry.withdraw();
    this.#search = null;
  }

  stop() {
    this.#search.inquiry.withdraw();
    this.#search.progress = { state: "stopped" };
    this.#announce();
  }

  /** Searches again: after a stop or a failure, with a larger budget, or for the reason of a loss. */
  tryAgain(moves) {
    const { verdict, max_nodes: budget } = this.about(moves);
    if (verdict === "unknown") {
      this.#approach = { ...this.#approach, max_nodes: largerBudget(budget) };
    }
    this.#findings = this.#findings.filter((finding) => finding.verdict !== verdict);
    this.rest();
    this.consider(moves);
    this.#announce();
  }

  #isSearching(moves) {
    return this.#search !== null && sameMoves(this.#search.after, moves);
  }

  /**
   * A line holds for as long as it is followed. Solving afresh at each move could go round in a
   * circle, since no line is the shortest. Taking the one with the fewest moves left cannot.
   */
  #finding(moves) {
    const [nearest] = this.#findings
      .filter(({ after, moves: line }) => moves.length >= after.length && startsWith([...after, ...line], moves))
      .map((finding) => (finding.after.length === moves.length ? finding : restOf(finding, moves)))
      .sort((a, b) => (a.verdict === "unknown") - (b.verdict === "unknown") || a.moves.length - b.moves.length);
    return this.#provedLoss(moves) ?? nearest;
  }

  /** No move mends a lost game. A blind player's loss is no such proof. */
  #provedLoss(moves) {
    if (isBlind(this.#approach)) return null;
    const loss = this.#findings.find(({ verdict, after }) => verdict === "lost" && startsWith(moves, after));
    return loss && (loss.after.length === moves.length ? loss : restOf(loss, moves));
  }

  #announce() {
    this.dispatchEvent(new Event("change"));
  }
}

function restOf(finding, moves) {
  const played = moves.length - finding.after.length;
  const rest = { moves: finding.moves.slice(played), purposes: finding.purposes?.slice(played) };
  return { ...finding, ...rest, after: moves, nodes: null, why: null, why_cards: [] };
}
