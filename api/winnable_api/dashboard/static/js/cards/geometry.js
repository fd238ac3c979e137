// Where each pile and card lies. The table keeps one size through a whole line of moves.
//
//   wide:    stock  reserves  foundation      narrow:   stock  waste  foundations
//            waste  columns   foundation                reserves
//                             ...                       columns

import { HEIGHT, SUITS, WIDTH } from "./faces.js";

const ACROSS = WIDTH + 12;
const LABEL = 28;
const ROW = LABEL + HEIGHT + 10;

// How much of a covered card shows: as much as there is room for, but always its name.
const FAN = 38;
const TIGHTEST_FAN = 30;

// Columns have room for this many covered cards from the start, so that play seldom resizes the table.
const ROOMY_PILE = 10;

// Of the cards that a deal turns onto the waste, this many are spread out.
const WASTE_FAN = 3;

// A narrow table has room above the columns for the stock, the waste and the foundations.
const NARROW_SLOTS = 6;

/** The table's size and its piles. A pile has a `name`, a corner, a `label` and a fan. */
export function planTable(layouts, rules, narrow) {
  const count = rules.columns.length;
  const slots = Math.max(count, narrow ? NARROW_SLOTS + (rules.draw > 1) : 4);
  const margin = narrow ? 0 : ACROSS + 24;
  const width = 2 * margin + slots * ACROSS - (ACROSS - WIDTH);
  const piles = narrow ? topRow(rules, width) : sides(rules, width);
  let top = LABEL + (narrow ? ROW : 0);

  for (const kind of rules.stock === "reserve" ? ["reserves", "columns"] : ["columns"]) {
    const covered = Math.max(1, ...layouts.flatMap((each) => each[kind].map((pile) => pile.length))) - 1;
    const room = kind === "columns" ? ROOMY_PILE * FAN : Math.ceil(layouts[0].stock.length / count) * TIGHTEST_FAN;
    const depth = Math.max(room, covered * TIGHTEST_FAN);
    for (let index = 0; index < count; index++) {
      piles.push({
        name: `${kind}-${index + 1}`,
        label: kind === "columns" ? String(index + 1) : !index && "Reserve",
        x: margin + (index + (slots - count) / 2) * ACROSS,
        y: top,
        depth,
        cards: (layout) => layout[kind][index],
        hidden: (layout) => (kind === "columns" ? layout.hidden[index] : 0),
      });
    }
    top += ROW + depth;
  }
  const height = Math.max(top - LABEL, ...piles.map(({ y }) => y + HEIGHT + 10));
  return { width, height, piles };
}

/** Every card's place in a layout, from the bottom of each pile to its top. */
export function placeCards({ piles }, layout) {
  return piles.flatMap((pile) => {
    const cards = pile.cards(layout);
    const hidden = pile.hidden?.(layout) ?? 0;
    return cards.map((card, height) => ({
      card,
      pile: pile.name,
      height,
      ...cornerOf(pile, height, cards.length),
      down: height < hidden,
      // The card under the top one shows when that is lifted. Those under both never do.
      buried: pile.depth === undefined && height < cards.length - (pile.spread ?? 1) - 1,
      sideways: Boolean(pile.sideways) && height < cards.length - 1,
    }));
  });
}

/** The corner of a pile's top card, or of its empty place. */
export function topOf(pile, layout) {
  const size = Math.max(pile.cards(layout).length, 1);
  return cornerOf(pile, size - 1, size);
}

/** How much of a rectangle lies over a pile and the room for its fan. */
export function overlap(pile, { x, y, width, height }) {
  const shared = (from, length, otherFrom, otherLength) =>
    Math.max(0, Math.min(from + length, otherFrom + otherLength) - Math.max(from, otherFrom));
  return shared(x, width, pile.x, WIDTH) * shared(y, height, pile.y, HEIGHT + (pile.depth ?? 0));
}

function cornerOf({ x, y, depth = 0, spread, sideways }, height, size) {
  if (!spread) return { x, y: y + height * Math.min(FAN, depth / Math.max(size - 1, 1)) };
  const offset = FAN * Math.max(0, height - Math.max(0, size - spread));
  return sideways ? { x: x + offset, y } : { x, y: y + offset };
}

function topRow(rules, width) {
  const corner = (index) => ({ x: width - WIDTH - (3 - index) * ACROSS, y: LABEL });
  return [...stockAndWaste(rules, { x: ACROSS, y: LABEL, sideways: true }), ...foundations(corner)];
}

function sides(rules, width) {
  const corner = (index) => ({ x: width - WIDTH, y: LABEL + index * (HEIGHT + 10) });
  return [...stockAndWaste(rules, { x: 0, y: LABEL + ROW }), ...foundations(corner)];
}

function stockAndWaste(rules, wastePlace) {
  const stock = {
    name: "stock",
    label: "Stock",
    x: 0,
    y: LABEL,
    cards: (layout) => layout.stock.toReversed(),
    hidden: () => Infinity,
  };
  const waste = {
    name: "waste",
    label: "Waste",
    ...wastePlace,
    spread: Math.min(rules.draw, WASTE_FAN),
    cards: (layout) => layout.waste,
  };
  return rules.stock === "waste" ? [stock, waste] : [stock];
}

function foundations(corner) {
  return Object.keys(SUITS).map((suit, index) => ({
    name: `foundation-${suit}`,
    label: index ? "" : "Foundations",
    suit,
    ...corner(index),
    cards: (layout) => layout.foundations[suit],
  }));
}
