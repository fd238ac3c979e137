// Draws a position, and slides the cards from one position to the next.

import { byId, fill, html, svg } from "../lib/dom.js";
import { cardName, cardWords, drawCard, HEIGHT, suitShape, WIDTH } from "./faces.js";
import { placeCards, planTable } from "./geometry.js";
import { cardsHome, dealtPiles } from "./positions.js";

const narrow = matchMedia("(max-width: 44rem)");
const calm = matchMedia("(prefers-reduced-motion: reduce)");

export class Table {
  #root = byId("table");
  #places = svg("g");
  #pack = svg("g");
  #cards;
  #rules;
  #positions;
  #position;
  #plan;

  constructor({ cards, rules }) {
    this.#cards = new Map(cards.map((card) => [card, drawCard(card)]));
    this.#rules = rules;
    this.#root.replaceChildren(this.#places, this.#pack);
    narrow.addEventListener("change", () => this.#layOut());
  }

  /** Makes room for all of these positions, and shows the first. */
  load(positions) {
    this.#positions = positions;
    [this.#position] = positions;
    this.#layOut();
  }

  show(position, slideMs = 0) {
    this.#position = position;
    const disturbed = new Set();
    for (const place of placeCards(this.#plan, position)) {
      const element = this.#cards.get(place.card);
      const { pile, height } = element.dataset;
      // Only a card that has moved is painted anew, last, and with it all that lie on it.
      if (pile !== place.pile || Number(height) !== place.height) disturbed.add(place.pile);
      if (disturbed.has(place.pile)) this.#pack.append(element);
      this.#put(element, place, calm.matches ? 0 : slideMs);
    }
    this.#root.ariaLabel = positionWords(position);
    fill(byId("home"), `${cardsHome(position)} of 52 home`);
    fill(byId("stock"), stockInOrder(position, this.#rules));
  }

  #layOut() {
    this.#plan = planTable(this.#positions, this.#rules, narrow.matches);
    this.#root.setAttribute("viewBox", `0 0 ${this.#plan.width} ${this.#plan.height}`);
    this.#root.classList.toggle("narrow", narrow.matches);
    fill(this.#places, this.#plan.piles.map(drawPlace));
    this.show(this.#position);
  }

  #put(element, { card, pile, height, x, y, down }, slideMs) {
    const [from, to] = [element.style.transform, `translate(${x}px, ${Math.round(y)}px)`];
    element.style.transform = to;
    Object.assign(element.dataset, { pile, height });
    element.classList.toggle("down", down);
    element.classList.toggle("moved", this.#position.moved.includes(card));
    if (slideMs && from !== to) {
      element.animate({ transform: [from, to] }, { duration: slideMs, easing: "ease-out" });
    }
  }
}

function drawPlace({ x, y, label, suit }) {
  return svg("g", { transform: `translate(${x} ${y})` },
    svg("rect.place", { width: WIDTH, height: HEIGHT, rx: 9 }),
    svg("text.place-label", { x: WIDTH / 2, y: -9 }, label),
    suit && svg("g.place-suit", suitShape(suit, 26, 45, 48)));
}

/** The cards still to come, in the batches in which they are dealt. */
function stockInOrder(position, rules) {
  const { stock } = position;
  const size = rules.stock === "waste" ? stock.length : dealtPiles(position, rules).length;
  const batches = [];
  for (let start = 0; start < stock.length; start += size) batches.push(stock.slice(start, start + size));
  return [
    html("small", stock.length ? "Stock, in order" : "The stock is empty."),
    batches.map((batch) => html("span.batch", { "data-key": batch.at(-1) }, batch.map(cardName))),
  ];
}

function positionWords({ columns, reserves, waste, foundations }) {
  const list = (cards) => cards.map(cardWords).join(", ") || "empty";
  return [
    `Foundations: ${list(Object.values(foundations).flatMap((pile) => pile.slice(-1)))}`,
    ...columns.map((pile, index) => `Column ${index + 1}: ${list(pile)}`),
    ...reserves.map((pile, index) => `Reserve ${index + 1}: ${list(pile)}`),
    ...(waste.length ? [`Waste: ${list(waste)}`] : []),
  ].join(". ");
}
