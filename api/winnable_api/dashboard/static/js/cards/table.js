// Draws a layout, and slides the cards from one layout to the next.

import { byId, fill, svg } from "../lib/dom.js";
import { HEIGHT, paintCard, suitShape, UNKNOWN, WIDTH } from "./faces.js";
import { hasStock, overlap, placeCards, planTable, topOf } from "./geometry.js";
import { isCell, isStock } from "./moves.js";
import { cardsHome, layoutWords, passesLeft, stockInOrder } from "./summary.js";

export const SLIDE_MS = 220;

const CARD = { width: WIDTH, height: HEIGHT, rx: 9 };

const narrow = matchMedia("(max-width: 44rem)");
export const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** Unknown cards are told apart by where they lie. */
const keyOf = ({ card, pile, height }) => (card === UNKNOWN ? `${pile} ${height}` : card);

const translation = ({ x, y }) => `translate(${Math.round(x)}px, ${Math.round(y)}px)`;

export class Table {
  root = byId("table");
  #outlines = svg("g");
  #pack = svg("g");
  #marks = svg("g.marks");
  #elements = new Map();
  #rules;
  #sight = { hidden: false, peek: false };
  #layouts;
  #step;
  #plan;
  #places;
  #blame = { cards: [] };

  /** `rules` has every option. */
  constructor(rules) {
    this.#rules = rules;
    byId("stock").parentElement.hidden = !hasStock(rules);
    this.root.replaceChildren(this.#outlines, this.#pack, this.#marks);
    narrow.addEventListener("change", () => this.#layouts && this.load(this.#layouts, this.#step, 0));
  }

  /** Whether the player sees the `hidden` cards, and if not, whether they may `peek`. */
  set sight(sight) {
    if (sight.hidden === this.#sight.hidden && sight.peek === this.#sight.peek) return;
    this.#sight = sight;
    if (this.#layouts) this.show(this.#step, 0);
  }

  get seesHidden() {
    return this.#sight.hidden;
  }

  /** Marks the cards that make the position after this many moves a loss, whenever that is shown. */
  blame(step, cards = []) {
    this.#blame = { step, cards };
    if (this.#places) this.#markBlamed();
  }

  /** Makes room for all of these layouts, and shows one. */
  load(layouts, step, slideMs = SLIDE_MS) {
    this.#layouts = layouts;
    this.#plan = planTable(layouts, this.#rules, narrow.matches);
    this.root.setAttribute("viewBox", `0 0 ${this.#plan.width} ${this.#plan.height}`);
    this.root.classList.toggle("narrow", narrow.matches);
    fill(this.#outlines, this.#plan.piles.map(drawOutline));
    this.show(step, slideMs);
  }

  show(step, slideMs = SLIDE_MS) {
    this.#step = step;
    const layout = this.#layouts[step];
    this.#places = placeCards(this.#plan, layout);
    const before = placeCards(this.#plan, this.#layouts[step - 1] ?? layout);
    const pileBefore = new Map(before.map((place) => [keyOf(place), place.pile]));
    const disturbed = new Set();
    for (const place of this.#places) {
      const element = this.#elementAt(place);
      const { pile, height } = element.dataset;
      // Only a card that has moved is painted anew, last, and with it all that lie on it.
      if (pile !== place.pile || Number(height) !== place.height) disturbed.add(place.pile);
      if (disturbed.has(place.pile)) this.#pack.append(element);
      const hasMoved = pileBefore.get(keyOf(place)) !== place.pile;
      element.classList.toggle("moved", hasMoved || layout.turned.includes(place.card));
      this.#put(element, place, slideMs);
    }
    this.#dropStrays();
    this.mark();
    this.#markBlamed();
    this.root.classList.toggle("redeals", layout.redeals_left !== 0 && layout.waste.length > 0);
    this.root.ariaLabel = layoutWords(layout, this.#sight);
    fill(byId("home"), cardsHome(layout));
    fill(byId("passes"), passesLeft(layout, this.#rules));
    fill(byId("stock"), stockInOrder(layout, this.#sight));
  }

  /** Marks the cards that can move, the one that is held, the piles that it may go to with any verdicts, and one of those. */
  mark({ movable = [], held = null, targets = [], verdicts = [], aim = null } = {}) {
    const lifted = this.#runFrom(held);
    for (const place of this.#places) {
      const { classList } = this.#elementAt(place);
      classList.toggle("movable", movable.includes(place.card));
      classList.toggle("held", lifted.includes(place));
    }
    this.root.classList.toggle("choosing", targets.length > 0);
    const layout = this.#layouts[this.#step];
    fill(this.#marks, targets.map((target, index) => {
      const pile = this.#plan.piles.find(({ name, cards }) => (isCell(target) ? isCell(name) && !cards(layout).length : name === target));
      const corner = topOf(pile, layout);
      const isAim = target === aim;
      return [
        svg("rect.target", { class: isAim ? "aim" : null, "data-verdict": verdicts[index], "data-pile": pile.name, ...corner, ...CARD }),
        isAim && held && drawArrow(lifted[0], corner),
      ];
    }));
  }

  /** These cards in the order in which they lie, pile by pile. */
  inOrder(cards) {
    return this.#places.map(({ card }) => card).filter((card) => cards.includes(card));
  }

  /** Where a pointer is, in the table's units. */
  pointOf({ clientX, clientY }) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.root.getScreenCTM().inverse());
  }

  /**
   * The pile under a pointer, and the card if that is face up. Either may be missing.
   * A card that is still sliding counts as being where it will end.
   */
  under(event) {
    const { x, y } = this.pointOf(event);
    const point = { x, y, width: 1, height: 1 };
    const place = this.#places.findLast((each) => overlap(each, point));
    if (place) return { pile: place.pile, card: place.down ? null : place.card };
    return { pile: this.#pilesUnder(point)[0], card: null };
  }

  /** Shifts a card and those on it from their places. Gives the piles under it, the nearest first. */
  drag(card, dx, dy) {
    const run = this.#runFrom(card);
    const elements = run.map((place) => this.#elementAt(place));
    // The others go beneath: to move the element under a finger would end the touch.
    if (this.#pack.lastChild !== elements.at(-1)) {
      this.#pack.prepend(...[...this.#pack.children].filter((element) => !elements.includes(element)));
    }
    run.forEach(({ x, y }, index) => (elements[index].style.transform = translation({ x: x + dx, y: y + dy })));
    return this.#pilesUnder({ x: run[0].x + dx, y: run[0].y + dy, width: WIDTH, height: HEIGHT })
      .filter((pile) => pile !== run[0].pile);
  }

  /** Slides dragged cards back to their places. */
  settle() {
    for (const place of this.#places) this.#put(this.#elementAt(place), place, SLIDE_MS);
  }

  #markBlamed() {
    const cards = this.#blame.step === this.#step ? this.#blame.cards : [];
    for (const place of this.#places) this.#elementAt(place).classList.toggle("blamed", cards.includes(place.card));
  }

  #pilesUnder(box) {
    return this.#plan.piles
      .filter((pile) => overlap(pile, box))
      .sort((one, other) => overlap(other, box) - overlap(one, box))
      .map(({ name }) => name);
  }

  #runFrom(card) {
    const head = this.#places.find((place) => place.card === card);
    return head ? this.#places.filter(({ pile, height }) => pile === head.pile && height >= head.height) : [];
  }

  #elementAt(place) {
    const key = keyOf(place);
    if (!this.#elements.has(key)) this.#elements.set(key, svg("g.card"));
    return this.#elements.get(key);
  }

  #dropStrays() {
    const keys = new Set(this.#places.map(keyOf));
    for (const [key, element] of this.#elements) {
      if (keys.has(key)) continue;
      element.remove();
      this.#elements.delete(key);
    }
  }

  #put(element, place, slideMs) {
    const { card, pile, height, down, buried, sideways } = place;
    const seen = down && !this.#sight.hidden ? UNKNOWN : card;
    if (element.dataset.card !== seen) paintCard(element, seen);
    Object.assign(element.dataset, { pile, height });
    element.classList.toggle("down", down);
    element.classList.toggle("buried", buried);
    element.classList.toggle("sideways", sideways);
    const [from, to] = [element.style.transform, translation(place)];
    element.style.transform = to;
    if (slideMs && from && from !== to && !calm.matches) {
      element.animate({ transform: [from, to] }, { duration: slideMs, easing: "ease-out" });
    }
  }
}

function drawOutline({ name, x, y, label, suit }) {
  return svg("g", { transform: `translate(${x} ${y})` },
    svg("rect.place", { "data-pile": name, ...CARD }),
    svg("text.place-label", { x: WIDTH / 2, y: -9 }, label),
    suit && svg("g.place-suit", suitShape(suit, 26, 45, 48)),
    isStock(name) && svg("use.redeal", { href: "#redeal", x: 24, y: 43, width: 52, height: 52 }));
}

/** From the name of one card to the middle of another. */
function drawArrow(from, to) {
  const [x, y] = [from.x + WIDTH / 2, from.y + 18];
  const [dx, dy] = [to.x + WIDTH / 2 - x, to.y + HEIGHT / 2 - y];
  const length = Math.hypot(dx, dy);
  return svg("path.arrow", {
    d: `M0 -4H${length - 26}V-14L${length} 0L${length - 26} 14V4H0Z`,
    transform: `translate(${x} ${y}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})`,
  });
}
