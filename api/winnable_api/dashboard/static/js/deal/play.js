// Playing: the user's moves, undoing them, hints, and whether the game can still be won.

import { cardName, withCards } from "../cards/faces.js";
import { Hand } from "../cards/hand.js";
import { isStockMove, moveWords, sameMoves } from "../cards/moves.js";
import { calm, SLIDE_MS } from "../cards/table.js";
import { asProblem } from "../lib/api.js";
import { byId, fill } from "../lib/dom.js";
import { capitalized } from "../lib/format.js";
import { isPending } from "../parts/solve.js";
import { isBlind } from "./adviser.js";
import { Marks } from "./marks.js";
import { listMoves, markCurrent } from "./move-list.js";
import { Review } from "./review.js";
import { PLAIN_WORDS, showVerdict, turnedUnknown, wordsFor } from "./verdict.js";

const COLUMN_KEYS = [..."1234567890"];

export class Play {
  /** What each key does. One that gives false is left to the browser. */
  keys = {
    ArrowLeft: () => this.#hand.nextCard(-1),
    ArrowRight: () => this.#hand.nextCard(1),
    ArrowUp: () => this.#hand.held !== null && this.#hand.nextPlace(-1),
    ArrowDown: () => this.#hand.held !== null && this.#hand.nextPlace(1),
    Enter: () => this.#hand.aim && this.#play(this.#hand.aim),
    Escape: () => this.#hand.putDown(),
    Home: () => this.goTo(0),
    End: () => this.goTo(this.#game.line.after.length),
    c: () => this.#send("cell"),
    d: () => this.#deal(),
    f: () => this.#send("F"),
    h: () => this.#hint(),
    r: () => this.#shift(1),
    u: () => this.#shift(-1),
    ...Object.fromEntries(COLUMN_KEYS.map((key, index) => [key, () => this.#send(index + 1)])),
  };

  #game;
  #table;
  #adviser;
  #hand;
  #review;
  #marks;
  #shown = null;
  /** What the caption says in place of the last move. */
  #remark = null;
  /** Whether a hint is wanted in this position, and the move that one gave. */
  #isAsked = false;
  #hinted = null;
  /** What that move is for. */
  #purpose = null;

  constructor(game, table, adviser) {
    this.#game = game;
    this.#table = table;
    this.#adviser = adviser;
    this.#hand = new Hand(table, {
      play: (move) => this.#play(move),
      deal: () => this.#deal(),
      changed: (stuck) => this.#say(stuck && [cardName(stuck), " has no move."]),
    });
    this.#review = new Review(game, adviser, {
      changed: () => this.#shown && this.#list(),
      rewind: (step, better) => this.#rewind(step, better),
    });
    this.#marks = new Marks(game, adviser, {
      changed: () => this.#shown && this.#describe(),
      play: (move) => this.#play(move),
    });
    const actions = { restart: "Home", undo: "u", redo: "r", hint: "h" };
    for (const [id, key] of Object.entries(actions)) byId(id).addEventListener("click", this.keys[key]);
  }

  get moves() {
    return this.#game.moves;
  }

  leave() {
    this.#shown = null;
    this.#hand.offer(null);
    this.#marks.refresh(false);
  }

  refresh() {
    const { position, line } = this.#game;
    if (position !== this.#shown) {
      this.#shown = position;
      this.#remark = this.#hinted = null;
      this.#isAsked = false;
      this.#table.load(line.layouts, position.after.length);
      this.#hand.offer(position.legal_moves);
      this.#review.refresh();
      this.#list();
    }
    this.#marks.refresh(byId("mark").checked && !isBlind(this.#adviser.approach));
    this.#advise();
    this.#describe();
  }

  goTo(step) {
    return this.#step(() => this.#game.line.after.slice(0, step));
  }

  #shift(by) {
    this.#step(() => {
      const step = this.moves.length + by;
      return step >= 0 && step <= this.#game.line.after.length && this.#game.line.after.slice(0, step);
    });
  }

  async #play(move) {
    // A second press before the server has answered the first must not make the move twice.
    const { position } = this.#game;
    await this.#step(() => position === this.#game.position && [...this.moves, move]);
    if (position !== this.#game.position) this.#finish();
  }

  /** Once moves to the foundations are all that a win takes, makes them, until the user does anything else. */
  async #finish() {
    let { position } = this.#game;
    if (!position.finish.length) return;
    this.#adviser.learn({ verdict: "won", after: position.after, moves: position.finish });
    while (this.#shown === position && position.finish.length) {
      const from = position;
      const moves = [...from.after, ...from.finish.slice(0, calm.matches ? undefined : 1)];
      await new Promise((resolve) => setTimeout(resolve, SLIDE_MS / 2));
      await this.#step(() => this.#shown === from && moves);
      ({ position } = this.#game);
      if (!sameMoves(position.after, moves)) return;
    }
  }

  #send(target) {
    if (this.#hand.held) this.#play(`${this.#hand.held}>${target}`);
  }

  /** Where neither a deal nor a redeal is legal, the referee's refusal says why. */
  async #deal() {
    await this.#step(() => {
      const { legal_moves: legal, won } = this.#game.position;
      return !won && [...this.moves, legal.find(isStockMove) ?? "deal"];
    });
    this.#finish();
  }

  async #step(choose) {
    try {
      await this.#game.step(choose);
    } catch (error) {
      const { message } = asProblem(error);
      if (!this.#shown) return;
      this.#table.settle();
      this.#say(withCards(this.#refusal(message)));
    }
  }

  /** The referee names most rules itself, but only says of a card that it does not pack. */
  #refusal(message) {
    const reason = capitalized(message.replace(/^move \d+ \(.*?\): /i, ""));
    const rule = reason.includes("does not pack") && this.#game.position.words.find((words) => words.includes(" packs on "));
    return rule ? `${reason}. ${rule}` : reason;
  }

  async #rewind(step, better) {
    await this.goTo(step);
    if (!this.#shown || this.moves.length !== step) return;
    this.#propose(better);
    this.#table.root.closest("section").scrollIntoView({ block: "nearest" });
  }

  /** A hint that is on the table is played. */
  #hint() {
    if (this.#isHinting) {
      this.#play(this.#hinted);
      return;
    }
    this.#isAsked = true;
    if (["stopped", "failed"].includes(this.#adviser.about(this.moves)?.state)) this.#adviser.tryAgain(this.moves);
    else this.refresh();
  }

  get #isHinting() {
    return this.#hinted !== null && this.#hinted === this.#hand.aim;
  }

  #propose(move, purpose = null) {
    this.#hinted = move;
    this.#purpose = purpose;
    this.#hand.propose(move);
  }

  #advise() {
    const { won, layout, after } = this.#game.position;
    const isTold = byId("tell").checked;
    const plain = (won && "won") || (turnedUnknown(layout) && "unnamed") || (!isTold && !this.#isAsked && "withheld");
    if (plain) {
      this.#adviser.rest();
      this.#table.blame();
      showVerdict(PLAIN_WORDS[plain]);
      return;
    }
    this.#adviser.consider(after);
    const advice = this.#adviser.about(after);
    const givesHint = advice.verdict && advice.moves.length > 0;
    const words = givesHint && !isTold ? PLAIN_WORDS.withheld : wordsFor(advice, this.#adviser.approach, false, this.#table.seesHidden);
    showVerdict(words);
    this.#table.blame(after.length, words.blamed);
    if (this.#isAsked) this.#answer(advice);
  }

  /** In a lost position, a hint leads to the best score. */
  #answer(verdict) {
    const isLost = verdict.verdict === "lost" && !isBlind(this.#adviser.approach);
    const advice = isLost ? this.#adviser.bestScore(this.moves) : verdict;
    this.#remark = isPending(advice) ? "Looking for a hint…" : this.#whyNoHint(advice);
    if (!advice.verdict || !advice.moves.length) return;
    this.#isAsked = false;
    this.#propose(advice.moves[0], isLost ? `to bring ${advice.score} cards home in all` : advice.purposes?.[0]);
  }

  #whyNoHint({ verdict }) {
    const { approach } = this.#adviser;
    if (!verdict) return "No hint: the search did not finish.";
    if (isBlind(approach)) return `No hint: the ${approach.player} player gives up here.`;
    return verdict === "lost" ? "No move wins from here, or was found to bring another card home. Undo, or review your moves." : "No hint: the search left this open.";
  }

  #say(remark) {
    this.#remark = remark;
    this.#describe();
  }

  #list() {
    byId("solution").hidden = false;
    fill(byId("moves-title"), "Your moves");
    listMoves(this.#game.line, this.#review.mistake);
    markCurrent(this.moves.length);
  }

  #describe() {
    const played = this.moves.length;
    this.#hand.mark(this.#marks.verdicts);
    fill(byId("step"), this.#remark || this.#caption());
    fill(byId("hint"), this.#isHinting ? "Play it" : "Hint");
    byId("restart").ariaDisabled = byId("undo").ariaDisabled = !played;
    byId("redo").ariaDisabled = played === this.#game.line.after.length;
    byId("hint").ariaDisabled = !this.#game.position.legal_moves.length;
  }

  #caption() {
    const { after, layouts, legal_moves: legal, won } = this.#game.position;
    const { aim, held } = this.#hand;
    if (aim) return this.#isHinting ? ["Hint: ", moveWords(aim), this.#purpose && withCards(`, ${this.#purpose}`)] : [moveWords(aim), "? Press Enter."];
    if (held) return ["Choose a place for ", cardName(held), "."];
    if (won) return `You won in ${after.length} moves.`;
    const last = after.length > 0 && [`Move ${after.length}: `, moveWords(after.at(-1), layouts.at(-1))];
    if (legal.length || turnedUnknown(layouts.at(-1))) return last || "Your move.";
    return [last && [last, ". "], "No move is left."];
  }
}
