// How a move is written and put in words. Which moves are legal, only the server knows.

import { html } from "../lib/dom.js";
import { cardName } from "./faces.js";

const STOCK = "stock";
const COLUMN = /^columns-(\d+)$/;

const STOCK_WORDS = { deal: "Deal from the stock", redeal: "Turn the waste over" };

export const isStockMove = (move) => move in STOCK_WORDS;

/** The card that a move takes, or null for a deal or a redeal. */
export const cardOf = (move) => (isStockMove(move) ? null : move.split(">")[0]);

/** The name of the table's pile that a move goes to, or of the stock. */
export function pileOf(move) {
  if (isStockMove(move)) return STOCK;
  const [card, target] = move.split(">");
  return target === "F" ? `foundation-${card[1]}` : `columns-${target}`;
}

export const isFoundation = (pile) => pile.startsWith("foundation");

export const isStock = (pile) => pile === STOCK;

/** The move of a card to a pile, legal or not, or null if no move can be written so. */
export function moveTo(card, pile) {
  if (isFoundation(pile)) return `${card}>F`;
  return COLUMN.test(pile) ? `${card}>${pile.match(COLUMN)[1]}` : null;
}

/** With the layout that a move led to, its words name the cards that it turned. */
export function moveWords(move, { turned = [], automatic = false } = {}) {
  const names = turned.map((card) => [" ", cardName(card)]);
  if (isStockMove(move)) {
    return [names.length ? ["Deal", names] : STOCK_WORDS[move], automatic && html("em", " (PySolFC does this)")];
  }
  const [card, target] = move.split(">");
  const where = target === "F" ? " to its foundation" : ` to column ${target}`;
  return [cardName(card), where, names.length > 0 && [", turning", names]];
}

export const startsWith = (moves, first) =>
  first.length <= moves.length && first.every((move, index) => move === moves[index]);

export const sameMoves = (some, others) => some.length === others.length && startsWith(some, others);
