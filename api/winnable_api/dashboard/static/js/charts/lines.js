// A study's grid as lines: the win rate against one swept setting, with a line for each heading.

import { svg } from "../lib/dom.js";
import { rate } from "../lib/format.js";
import {
  bottomAxis, canvas, HEIGHT, leftAxis, legendEntry, linear, percentLabels, placeholder, plotArea, roundTicks,
} from "./chart.js";
import { diamond } from "./intervals.js";

// The style sheet has this many colors and dashes.
const [COLORS, DASHES] = [5, 3];
const LETTER_WIDTH = 7;

export const MOST_LINES = COLORS * DASHES;

const styleOf = (index) => ({ class: `color-${index % COLORS} dashes-${index % DASHES}` });

export const linesLegend = ({ headings }, rows) => [
  headings.map((heading, index) => legendEntry(svg("g.series", styleOf(index), svg("path.line", { d: "M0 6H16" })), heading)),
  rows.some((row) => row.published.length) && legendEntry(diamond(8, 6), "Published"),
];

/** `rows` are those of `intervalChart`, which the grid's cells count into. */
export function linesChart({ grid, rows }, width) {
  const shown = rows.filter((row) => row.interval).flatMap(({ interval, published }) =>
    [interval.low, interval.high, ...published.map((each) => each.estimate)]);
  if (!shown.length) return placeholder();
  const ticks = roundTicks(Math.min(...shown), Math.max(...shown), 5);
  const area = plotArea(width, 52);
  const x = linear(-0.5, grid.rows.length - 0.5, area.left, area.right);
  const y = linear(ticks[0], ticks.at(-1), area.bottom, area.top);
  const values = grid.rows.map(({ value }) => value);
  const every = Math.ceil((LETTER_WIDTH * (1 + Math.max(...values.map(({ length }) => length)))) / (x(1) - x(0)));
  const places = [...values.keys()].filter((place) => place % every === 0);

  function drawLine(_, index) {
    const points = grid.rows.map(({ cells }, place) => ({ ...rows[cells[index]], at: x(place) })).filter(({ interval }) => interval);
    return svg("g.series", styleOf(index),
      svg("polyline.line", { points: points.map(({ at, interval }) => `${at},${y(interval.estimate)}`).join(" ") }),
      points.map(({ at, label, interval, published }) => [
        svg("path.whisker", { d: `M${at - 3} ${y(interval.low)}h6m-3 0V${y(interval.high)}m-3 0h6` }),
        svg("circle", { cx: at, cy: y(interval.estimate), r: 3 }, svg("title", `${label}: ${rate(interval).range}`)),
        published.map(({ source, estimate, words }) => diamond(at, y(estimate), svg("title", `${source}: ${words}`))),
      ]));
  }

  return canvas(width, HEIGHT, `Win rates by ${grid.setting}. The grid below has the figures.`,
    leftAxis(area, y, ticks, percentLabels(ticks)),
    bottomAxis(area, x, places, (place) => values[place], grid.setting),
    grid.headings.map(drawLine));
}
