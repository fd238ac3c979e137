// How a card looks: on the table, and in a line of text. A card is its name, such as "TH".

import { html, svg } from "../lib/dom.js";

export const WIDTH = 100;
export const HEIGHT = 138;

export const SUITS = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };

const RANKS = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };

const rankOf = ([rank]) => (rank === "T" ? "10" : rank);
const colorOf = ([, suit]) => ("DH".includes(suit) ? "red" : "black");

export const cardWords = ([rank, suit]) => `${RANKS[rank] ?? rank} of ${SUITS[suit]}`;

export const suitShape = (suit, x, y, size) =>
  svg("use", { href: `#suit-${suit}`, x, y, width: size, height: size });

export function cardName(card) {
  return html("span.card-name", { class: colorOf(card), role: "img", "aria-label": cardWords(card) },
    rankOf(card), svg("svg", { viewBox: "0 0 1 1" }, suitShape(card[1], 0, 0, 1)));
}

/** Both sides of a card. Play is thoughtful, so a card that is face down still shows its name. */
export function drawCard(card) {
  const suit = card[1];
  return svg("g.card", { class: colorOf(card), "data-card": card },
    svg("rect.blank", { width: WIDTH, height: HEIGHT, rx: 9 }),
    svg("g.face",
      svg("text.rank", { x: 8, y: 27 }, rankOf(card)),
      suitShape(suit, 68, 5, 24),
      "JQK".includes(card[0]) ? court(suit) : suitShape(suit, 21, 54, 58)),
    svg("g.back",
      ["ground", "lattice"].map((layer) =>
        svg("rect", { class: layer, x: 4, y: 4, width: WIDTH - 8, height: HEIGHT - 8, rx: 6 })),
      svg("g.peek", svg("text", { x: 11, y: 24 }, rankOf(card)), suitShape(suit, 70, 8, 17))));
}

function court(suit) {
  return [
    svg("rect.court", { x: 10, y: 39, width: 80, height: 89, rx: 5 }),
    svg("use", { href: "#crown", x: 31, y: 47, width: 38, height: 23 }),
    suitShape(suit, 28, 76, 44),
  ];
}
