// Where each pile and card lies. The table keeps one size through a whole solution.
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
const ROOMY_PILE = 10;

// A narrow table has room above the columns for the stock, the waste and the foundations.
const NARROW_SLOTS = 6;

/** The table's size and its piles. A pile has a `name`, a corner, a `label` and a fan. */
export function planTable(positions, rules, narrow) {
  const count = rules.columns.length;
  const slots = Math.max(count, narrow ? NARROW_SLOTS : 4);
  const margin = narrow ? 0 : ACROSS + 24;
  const width = 2 * margin + slots * ACROSS - (ACROSS - WIDTH);
  const piles = narrow ? topRow(rules, width) : sides(rules, width);
  let top = LABEL + (narrow ? ROW : 0);

  for (const kind of rules.stock === "reserve" ? ["reserves", "columns"] : ["columns"]) {
    const longest = Math.max(1, ...positions.flatMap((each) => each[kind].map((pile) => pile.length)));
    const covered = longest - 1;
    const room = kind === "columns" ? Math.min(covered, ROOMY_PILE) * FAN : 0;
    const depth = Math.max(room, covered * TIGHTEST_FAN);
    for (let index = 0; index < count; index++) {
      piles.push({
        name: `${kind}-${index + 1}`,
        label: kind === "columns" ? String(index + 1) : !index && "Reserve",
        x: margin + (index + (slots - count) / 2) * ACROSS,
        y: top,
        depth,
        cards: (position) => position[kind][index],
        hidden: (position) => (kind === "columns" ? position.hidden[index] : 0),
      });
    }
    top += ROW + depth;
  }
  const height = Math.max(top - LABEL, ...piles.map(({ y }) => y + HEIGHT + 10));
  return { width, height, piles };
}

/** Every card's place in a position, from the bottom of each pile to its top. */
export function placeCards({ piles }, position) {
  return piles.flatMap((pile) => {
    const cards = pile.cards(position);
    const fan = Math.min(FAN, (pile.depth ?? 0) / Math.max(cards.length - 1, 1));
    const hidden = pile.hidden?.(position) ?? 0;
    return cards.map((card, height) =>
      ({ card, pile: pile.name, height, x: pile.x, y: pile.y + height * fan, down: height < hidden }));
  });
}

function topRow(rules, width) {
  const corner = (index) => ({ x: width - WIDTH - (3 - index) * ACROSS, y: LABEL });
  return [...stockAndWaste(rules, { x: ACROSS, y: LABEL }), ...foundations(corner)];
}

function sides(rules, width) {
  const corner = (index) => ({ x: width - WIDTH, y: LABEL + index * (HEIGHT + 10) });
  return [...stockAndWaste(rules, { x: 0, y: LABEL + ROW }), ...foundations(corner)];
}

function stockAndWaste(rules, wasteCorner) {
  const stock = {
    name: "stock",
    label: "Stock",
    x: 0,
    y: LABEL,
    cards: (position) => position.stock.toReversed(),
    hidden: () => Infinity,
  };
  const waste = { name: "waste", label: "Waste", ...wasteCorner, cards: (position) => position.waste };
  return rules.stock === "waste" ? [stock, waste] : [stock];
}

function foundations(corner) {
  return Object.keys(SUITS).map((suit, index) => ({
    name: `foundation-${suit}`,
    label: index ? "" : "Foundations",
    suit,
    ...corner(index),
    cards: (position) => position.foundations[suit],
  }));
}
