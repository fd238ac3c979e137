// Choosing a move: by clicks or taps, by dragging, or by keys. It knows only the list of legal moves.

import { UNKNOWN } from "./faces.js";
import { cardOf, isFoundation, isStock, isStockMove, moveTo, pileOf } from "./moves.js";

// In the table's units. A shorter slip of the pointer is still a click.
const DRAG_FROM = 12;

export class Hand {
  #table;
  #listener;
  #legal = null;
  #held = null;
  #aim = null;
  #grip = null;

  /** `listener` is told to `play` a move, which may be illegal, to `deal`, and that the choice `changed`. */
  constructor(table, listener) {
    this.#table = table;
    this.#listener = listener;
    const { root } = table;
    root.addEventListener("pointerdown", (event) => this.#press(event));
    root.addEventListener("pointermove", (event) => this.#pull(event));
    root.addEventListener("pointerup", (event) => this.#release(event));
    root.addEventListener("pointercancel", () => this.#letGo());
    // A finger on a card that can move drags it. Anywhere else it scrolls the page.
    root.addEventListener("touchmove", (event) => this.#grip?.draggable && event.preventDefault(), { passive: false });
  }

  /** The card that is picked up, or null. */
  get held() {
    return this.#held;
  }

  /** The move that Enter would make, or null. */
  get aim() {
    return this.#aim;
  }

  /** Starts on a position with these legal moves. With null, the hand is off the table. */
  offer(legal) {
    this.#legal = legal;
    this.#held = this.#aim = null;
    // A click may have begun before the server answered the one before it.
    if (!legal || this.#grip?.over) this.#grip = null;
  }

  propose(move) {
    this.#choose(cardOf(move), move);
  }

  putDown() {
    this.#choose(null, null);
  }

  /** Proposes a move of the next card that has one, the stock's move being the first. */
  nextCard(direction) {
    const cards = this.#table.inOrder(this.#legal.map(cardOf));
    const firstMoves = [...this.#legal.filter(isStockMove), ...cards.map((card) => this.#movesOf(card)[0])];
    const current = this.#held ? this.#movesOf(this.#held)[0] : this.#aim;
    if (firstMoves.length) this.propose(neighbor(firstMoves, current, direction));
  }

  nextPlace(direction) {
    if (this.#held) this.propose(neighbor(this.#movesOf(this.#held), this.#aim, direction));
  }

  /** `verdicts` may say of each move whether it keeps the win. */
  mark(verdicts) {
    const moves = this.#held ? this.#movesOf(this.#held) : [this.#aim].filter(Boolean);
    this.#table.mark({
      movable: this.#legal.map(cardOf),
      held: this.#held,
      targets: moves.map(pileOf),
      verdicts: moves.map((move) => verdicts[move]),
      aim: this.#aim && pileOf(this.#aim),
    });
  }

  /** The move to the foundation comes first. */
  #movesOf(card) {
    const goesHome = (move) => isFoundation(pileOf(move));
    return this.#legal.filter((move) => card && cardOf(move) === card).sort((a, b) => goesHome(b) - goesHome(a));
  }

  #choose(held, aim, stuck = null) {
    this.#held = held;
    this.#aim = aim;
    this.#listener.changed(stuck);
  }

  #press(event) {
    if (!this.#legal || !event.isPrimary || event.button) return;
    const { pile, card } = this.#table.under(event);
    // A mouse may drag any card, and learn why it cannot move. A finger must still be able to scroll.
    const draggable = event.pointerType === "touch" ? this.#movesOf(card).length > 0 : Boolean(card) && card !== UNKNOWN;
    this.#grip = { pile, card, draggable, from: this.#table.pointOf(event) };
    this.#table.root.setPointerCapture(event.pointerId);
  }

  #pull(event) {
    const grip = this.#grip;
    if (!grip?.draggable || !event.isPrimary) return;
    const { x, y } = this.#table.pointOf(event);
    const [dx, dy] = [x - grip.from.x, y - grip.from.y];
    if (!grip.over && Math.hypot(dx, dy) < DRAG_FROM) return;
    if (!grip.over) this.#choose(grip.card, null);
    grip.over = this.#table.drag(grip.card, dx, dy);
  }

  #release(event) {
    const grip = this.#grip;
    if (!grip || !event.isPrimary) return;
    this.#grip = null;
    if (grip.over) this.#drop(grip);
    else this.#tap(grip);
  }

  #drop({ card, over }) {
    const moves = over.map((pile) => moveTo(card, pile)).filter(Boolean);
    const move = moves.find((each) => this.#legal.includes(each)) ?? moves[0];
    if (move) this.#listener.play(move);
    else this.#letGo();
  }

  #letGo() {
    this.#grip = null;
    this.#table.settle();
  }

  #tap({ pile, card }) {
    // A card with no move is held only for as long as it is dragged.
    const held = this.#movesOf(this.#held).length ? this.#held : null;
    const move = held && pile && moveTo(held, pile);
    if (pile && isStock(pile)) this.#listener.deal();
    else if (held && card === held) this.#listener.play(this.#aim ?? this.#movesOf(held)[0]);
    else if (this.#legal.includes(move)) this.#listener.play(move);
    else if (this.#movesOf(card).length) this.#choose(card, null);
    else if (move) this.#listener.play(move);
    else this.#choose(null, null, card === UNKNOWN ? null : card);
  }
}

/** The item after or before the current one, round the ends. With none, the first or the last. */
function neighbor(items, current, direction) {
  const index = items.indexOf(current);
  return items.at(index < 0 ? Math.min(direction, 0) : (index + direction) % items.length);
}
