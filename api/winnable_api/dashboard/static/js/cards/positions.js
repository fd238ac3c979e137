// The positions that a solution passes through. The referee has already checked its moves.

export const DEAL = "deal";

/** A move such as "8H>2" as its card and its column, which is null for the foundation. */
export function parseMove(move) {
  const [card, target] = move.split(">");
  return { card, column: target === "F" ? null : Number(target) };
}

/** The opening layout, then the position after each move. `moved` lists the cards that it moved. */
export function positionsOf(layout, rules, moves) {
  const positions = [{ ...layout, moved: [] }];
  for (const move of moves) {
    const position = structuredClone(positions.at(-1));
    position.moved = move === DEAL ? deal(position, rules) : moveCards(position, parseMove(move));
    position.hidden = position.hidden.map((hidden, index) =>
      Math.min(hidden, Math.max(position.columns[index].length - 1, 0)));
    positions.push(position);
  }
  return positions;
}

/** The piles that a deal from the stock puts a card on. */
export const dealtPiles = (position, rules) =>
  ({ columns: position.columns, waste: [position.waste], reserve: position.reserves })[rules.stock];

export const cardsHome = (position) => Object.values(position.foundations).flat().length;

function deal(position, rules) {
  const piles = dealtPiles(position, rules);
  const cards = position.stock.splice(0, piles.length);
  cards.forEach((card, index) => piles[index].push(card));
  return cards;
}

function moveCards({ columns, waste, reserves, foundations }, { card, column }) {
  const piles = [...columns, waste, ...reserves, ...Object.values(foundations)];
  const source = piles.find((pile) => pile.includes(card));
  const cards = source.splice(source.indexOf(card));
  (column ? columns[column - 1] : foundations[card[1]]).push(...cards);
  return cards;
}
