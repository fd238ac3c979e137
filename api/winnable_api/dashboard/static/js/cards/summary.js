// What is said of a layout beside the table, and to a screen reader. `sight` is the table's.

import { html } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { cardName, cardWords, UNKNOWN } from "./faces.js";

export const cardsHome = ({ foundations }) => `${Object.values(foundations).flat().length} of 52 home`;

export function passesLeft({ redeals_left: left }, { passes }) {
  if (passes === 1) return "";
  if (left === null) return "Unlimited passes";
  return left ? `${left} more ${left === 1 ? "pass" : "passes"}` : "Last pass";
}

/** The cards still to come, in the batches in which they are dealt, as far as they may be seen. */
export function stockInOrder({ stock, deal_size: size, peeked }, sight) {
  if (!stock.length) return html("small", "The stock is empty.");
  if (sight.peek && peeked.length) return [html("small", "A look at the last cards"), batch(peeked)];
  if (!sight.hidden || stock.every((card) => card === UNKNOWN)) {
    return html("small", `The stock has ${counted(stock.length, "card")}.`);
  }
  const length = size > 1 ? size : stock.length;
  const batches = [];
  for (let start = 0; start < stock.length; start += length) batches.push(stock.slice(start, start + length));
  return [html("small", "Stock, in order"), batches.map(batch)];
}

export function layoutWords({ columns, hidden, cells, reserves, waste, foundations }, sight) {
  const list = (cards) => cards.map(cardWords).join(", ") || "empty";
  const column = (pile, down) => {
    if (!down) return list(pile);
    return `${sight.hidden ? list(pile.slice(0, down)) : counted(down, "card")} face down, then ${list(pile.slice(down))}`;
  };
  return [
    `Foundations: ${list(Object.values(foundations).flatMap((pile) => pile.slice(-1)))}`,
    ...columns.map((pile, index) => `Column ${index + 1}: ${column(pile, hidden[index])}`),
    ...(cells.length ? [`Cells: ${cells.map(list).join(", ")}`] : []),
    ...reserves.map((pile, index) => `Reserve ${index + 1}: ${list(pile)}`),
    ...(waste.length ? [`Waste: ${list(waste)}`] : []),
  ].join(". ");
}

const batch = (cards) => html("span.batch", cards.map(cardName));
