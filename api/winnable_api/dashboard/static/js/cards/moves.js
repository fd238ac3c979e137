// How a move is written and put in words. Which moves are legal, only the server knows.

import { html } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { cardName } from "./faces.js";

const STOCK = "stock";
const CELL = "cell";
const COLUMN = /^columns-(\d+)$/;

const STOCK_WORDS = { deal: "Deal from the stock", redeal: "Turn the waste over" };

export const isStockMove = (move) => move in STOCK_WORDS;

/** The card that a move takes, or null for a deal or a redeal. */
export const cardOf = (move) => (isStockMove(move) ? null : move.split(">")[0]);

/** The name of the table's pile that a move goes to, or of the stock, or of any free cell. */
export function pileOf(move) {
  if (isStockMove(move)) return STOCK;
  const [card, target] = move.split(">");
  return { F: `foundation-${card[1]}`, [CELL]: CELL }[target] ?? `columns-${target}`;
}

export const isFoundation = (pile) => pile.startsWith("foundation");

export const isCell = (pile) => pile.startsWith(CELL);

export const isStock = (pile) => pile === STOCK;

/** The move of a card to a pile, legal or not, or null if no move can be written so. */
export function moveTo(card, pile) {
  if (isFoundation(pile)) return `${card}>F`;
  if (isCell(pile)) return `${card}>${CELL}`;
  return COLUMN.test(pile) ? `${card}>${pile.match(COLUMN)[1]}` : null;
}

/** With the layout that a move led to, its words name the cards that it turned. */
export function moveWords(move, { turned = [], automatic = false } = {}) {
  const names = turned.map((card) => [" ", cardName(card)]);
  if (isStockMove(move)) {
    return [names.length ? ["Deal", names] : STOCK_WORDS[move], automatic && html("em", " (PySolFC does this)")];
  }
  const [card, target] = move.split(">");
  const where = { F: " to its foundation", [CELL]: " to a cell" }[target] ?? ` to column ${target}`;
  return [cardName(card), where, names.length > 0 && [", turning", names]];
}

/** Several deals and redeals in a row, with the layout that they led to. */
export function dealsWords(moves, { turned }) {
  const deals = moves.filter((move) => move === "deal").length;
  const times = (count) => ({ 1: "once", 2: "twice" })[count] ?? counted(count, "time");
  return [
    `Deal ${times(deals)}`,
    deals < moves.length && `, turning the waste over ${times(moves.length - deals)}`,
    turned.length > 0 && [", last", turned.map((card) => [" ", cardName(card)])],
  ];
}

export const startsWith = (moves, first) =>
  first.length <= moves.length && first.every((move, index) => move === moves[index]);

export const sameMoves = (some, others) => some.length === others.length && startsWith(some, others);
