// How a card looks: on the table, and in a line of text. A card is its name, such as "TH".

import { html, svg } from "../lib/dom.js";

export const WIDTH = 100;
export const HEIGHT = 138;

/** Stands for a card that a board does not give, or that the player may not see. */
export const UNKNOWN = "??";

export const SUITS = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };

const RANKS = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };

const rankOf = ([rank]) => (rank === "T" ? "10" : rank);
const colorOf = ([, suit]) => ("DH".includes(suit) ? "red" : "black");

export const cardWords = (card) =>
  card === UNKNOWN ? "unknown card" : `${RANKS[card[0]] ?? card[0]} of ${SUITS[card[1]]}`;

export const suitShape = (suit, x, y, size) =>
  svg("use", { href: `#suit-${suit}`, x, y, width: size, height: size });

export function cardName(card) {
  return html("span.card-name", { class: colorOf(card), role: "img", "aria-label": cardWords(card) },
    card === UNKNOWN ? card : [rankOf(card), svg("svg", { viewBox: "0 0 1 1" }, suitShape(card[1], 0, 0, 1))]);
}

/** A sentence of the server's, with the cards that it names drawn as in the list of moves. */
export const withCards = (text) =>
  text.split(/\b([2-9TJQKA][CDHS])\b/).map((part, index) => (index % 2 ? cardName(part) : part));

/** Draws both sides of a card in a group. A card that is known shows its name on its back too. */
export function paintCard(group, card) {
  const known = card !== UNKNOWN;
  group.dataset.card = card;
  group.classList.toggle("red", colorOf(card) === "red");
  group.replaceChildren(
    svg("rect.blank", { width: WIDTH, height: HEIGHT, rx: 9 }),
    svg("g.face", known ? face(card) : svg("text.rank", { x: 8, y: 27 }, card)),
    svg("g.back",
      ["ground", "lattice"].map((layer) =>
        svg("rect", { class: layer, x: 4, y: 4, width: WIDTH - 8, height: HEIGHT - 8, rx: 6 })),
      known && svg("g.name", svg("text", { x: 11, y: 24 }, rankOf(card)), suitShape(card[1], 70, 8, 17))));
}

/** The suit in the margin is for a card that is covered from the right. */
function face(card) {
  const [rank, suit] = card;
  return [
    svg("text.rank", { x: 8, y: 27 }, rankOf(card)),
    suitShape(suit, 68, 5, 24),
    svg("g.middle", "JQK".includes(rank) ? court(suit) : suitShape(suit, 21, 54, 58)),
    svg("g.margin", suitShape(suit, 7, 35, 24)),
  ];
}

function court(suit) {
  return [
    svg("rect.court", { x: 10, y: 39, width: 80, height: 89, rx: 5 }),
    svg("use", { href: "#crown", x: 31, y: 47, width: 38, height: 23 }),
    suitShape(suit, 28, 76, 44),
  ];
}
