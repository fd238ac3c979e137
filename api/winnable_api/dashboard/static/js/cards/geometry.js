// Where each pile and card lies. The table keeps one size through a whole line of moves.
//
//   wide, with a stock:   stock  cells     foundation      otherwise:   stock  waste  foundations
//                         waste  reserves  foundation                   cells
//                                columns   ...                          reserves
//                                                                       columns
//
// Cells take the place of a stock that the game lacks. Piles that do not fit one row go on in the next.

import { HEIGHT, SUITS, WIDTH } from "./faces.js";

const GAP = 12;
const ACROSS = WIDTH + GAP;
const LABEL = 28;
const ROW = LABEL + HEIGHT + 10;

// How much of a covered card shows: as much as there is room for, but always its name.
const FAN = 38;
const TIGHTEST_FAN = 30;

// Columns have room for this many covered cards from the start, so that play seldom resizes the table.
const ROOMY_PILE = 10;
// Columns in several rows have room for only this many more than they start with.
const SPARE_CARDS = 2;

// Of the cards that a deal turns onto the waste, this many are spread out.
const WASTE_FAN = 3;

// With more piles side by side, the cards would be too small to read.
const MOST_SLOTS = { narrow: 10, wide: 13 };
const FOUNDATION_SLOTS = 4;
const HOME_AT_START = { dealt: 1, ace: 0, "aces-home": 4 };

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

export const hasStock = (rules) =>
  rules.stock === "reserve"
  || sum([...rules.columns, ...rules.reserve, rules.filled_cells, HOME_AT_START[rules.base]]) < 52;

/** The table's size and its piles. A pile has a `name`, a corner, a `label` and a fan. */
export function planTable(layouts, rules, narrow) {
  const most = MOST_SLOTS[narrow ? "narrow" : "wide"];
  const isDealt = hasStock(rules);
  const hasSides = isDealt && !narrow;
  const cellsLead = !isDealt && rules.cells + FOUNDATION_SLOTS <= most;
  const leading = isDealt ? 2 + (rules.draw > 1) : cellsLead ? rules.cells : 0;
  const slots = Math.max(
    evenShare(rules.columns.length, most),
    evenShare(Math.max(rules.cells, rules.reserve.length), most),
    Math.min(most, Math.ceil(1 + ((Math.max(1, ...rules.reserve) - 1) * FAN) / ACROSS)),
    FOUNDATION_SLOTS + (hasSides ? 0 : leading));
  const margin = hasSides ? ACROSS + 24 : 0;
  const room = slots * ACROSS - GAP;
  const width = room + 2 * margin;

  const piles = hasSides ? sides(rules, width) : topRow(rules, width, cellsLead);
  const bands = [cellsLead ? [] : cells(rules), reserves(layouts, rules, room), columns(layouts, rules, slots)];
  let top = LABEL + (hasSides ? 0 : ROW);
  for (const row of bands.flatMap((band) => inRows(band, room))) {
    let x = margin + (room - lengthOf(row)) / 2;
    for (const pile of row) {
      piles.push({ ...pile, x, y: top });
      x += lengthOf([pile]) + GAP;
    }
    top += ROW + Math.max(...row.map(({ depth = 0 }) => depth));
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

/** How much of a rectangle lies over a card, or over a pile and the room for its fan. */
export function overlap(pile, { x, y, width, height }) {
  const shared = (from, length, otherFrom, otherLength) =>
    Math.max(0, Math.min(from + length, otherFrom + otherLength) - Math.max(from, otherFrom));
  return shared(x, width, pile.x, WIDTH) * shared(y, height, pile.y, HEIGHT + (pile.depth ?? 0));
}

function cornerOf({ x, y, depth = 0, spread, sideways, fan = FAN }, height, size) {
  if (!spread) return { x, y: y + height * Math.min(FAN, depth / Math.max(size - 1, 1)) };
  const offset = fan * Math.max(0, height - Math.max(0, size - spread));
  return sideways ? { x: x + offset, y } : { x, y: y + offset };
}

/** How many piles each row has, when they are shared evenly among as few rows as will hold them. */
const evenShare = (count, most) => count && Math.ceil(count / Math.ceil(count / most));

const lengthOf = (row) => sum(row.map(({ spread = 1, fan = 0 }) => ACROSS + (spread - 1) * fan)) - GAP;

function inRows(piles, room) {
  const rows = [];
  for (const pile of piles) {
    // The slack is for a rounding error.
    if (rows.length && lengthOf([...rows.at(-1), pile]) < room + 1) rows.at(-1).push(pile);
    else rows.push([pile]);
  }
  return rows;
}

/** The piles of one of a layout's lists. Only the first has the label. */
function pilesOf(kind, count, label, shapeOf = () => ({})) {
  return Array.from({ length: count }, (_, index) =>
    ({ name: `${kind}-${index + 1}`, label: !index && label, cards: (layout) => layout[kind][index], ...shapeOf(index) }));
}

/** The depth that shows every card of these piles in all the layouts, and is at least `room`. */
function depthOf(layouts, kind, room) {
  const covered = Math.max(1, ...layouts.flatMap((each) => each[kind].map((pile) => pile.length))) - 1;
  return Math.max(room, covered * TIGHTEST_FAN);
}

const cells = (rules) => pilesOf("cells", rules.cells, rules.cells > 1 ? "Cells" : "Cell");

/** Piles that are dealt to grow downward. Those that are only laid out are spread sideways. */
function reserves(layouts, rules, room) {
  if (rules.stock === "reserve") {
    const count = rules.columns.length;
    const depth = depthOf(layouts, "reserves", Math.ceil(layouts[0].stock.length / count) * TIGHTEST_FAN);
    return pilesOf("reserves", count, "Reserve", () => ({ depth }));
  }
  return pilesOf("reserves", rules.reserve.length, "Reserve", (index) => {
    const spread = rules.reserve[index];
    return { spread, sideways: true, fan: Math.min(FAN, (room - WIDTH) / Math.max(spread - 1, 1)) };
  });
}

function columns(layouts, rules, slots) {
  const count = rules.columns.length;
  const covered = count > slots ? Math.max(...rules.columns) - 1 + SPARE_CARDS : ROOMY_PILE;
  const depth = depthOf(layouts, "columns", Math.min(covered, ROOMY_PILE) * FAN);
  return pilesOf("columns", count, "", (index) => ({ label: String(index + 1), depth, hidden: (layout) => layout.hidden[index] }));
}

function topRow(rules, width, cellsLead) {
  const corner = (index) => ({ x: width - WIDTH - (FOUNDATION_SLOTS - 1 - index) * ACROSS, y: LABEL });
  return [
    ...(hasStock(rules) ? stockAndWaste(rules, { x: ACROSS, y: LABEL, sideways: true }) : []),
    ...(cellsLead ? cells(rules).map((cell, index) => ({ ...cell, x: index * ACROSS, y: LABEL })) : []),
    ...foundations(corner),
  ];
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
