// Several win rates with their intervals, on one axis.

import { labelPieces, svg } from "../lib/dom.js";
import { rate } from "../lib/format.js";
import {
  bottomAxis, canvas, legendEntry, linear, percentLabels, placeholder, roundTicks,
} from "./chart.js";

const ROW = 54;
const LINE = 18;
const CAP = 6;
const LETTER_WIDTH = 8.6;

const whisker = (from, to, y, cap = CAP) =>
  svg("path.mark.estimate", { d: `M${from} ${y - cap}v${2 * cap}m0 ${-cap}H${to}m0 ${-cap}v${2 * cap}` });

export const diamond = (x, y, ...children) =>
  svg("path.mark.diamond", { d: `M${x} ${y - 5}l5 5-5 5-5-5z` }, children);

/** Lines of at most `room` letters. Nothing is left out: any part may be what sets a row apart. */
function linesOf(label, room) {
  const pieces = labelPieces(label).flatMap((piece) => piece.match(new RegExp(`.{1,${room}}`, "gu")));
  const lines = [""];
  for (const piece of pieces) {
    if (lines.at(-1).length + piece.length > room) lines.push(piece);
    else lines[lines.length - 1] += piece;
  }
  return lines;
}

export const intervalLegend = (rows) => [
  legendEntry(whisker(1, 15, 6, 4), "95% interval"),
  rows.some((row) => row.published?.length) && legendEntry(diamond(8, 6), "Published"),
];

/** A row has a `label`, an `interval` or else the words for a `blank`, and perhaps `published` rates. */
export function intervalChart(rows, width) {
  const shown = rows.filter((row) => row.interval).flatMap(({ interval, published = [] }) =>
    [interval.low, interval.high, ...published.map((each) => each.estimate)]);
  if (!shown.length) return placeholder();
  const ticks = roundTicks(Math.min(...shown), Math.max(...shown), Math.min(width / 85, 10));
  const area = { left: 20, right: width - 20, bottom: 4 };
  const x = linear(ticks[0], ticks.at(-1), area.left, area.right);

  /** Each row moves the area's bottom down by what it takes. */
  function draw({ label, interval, blank = "no deals yet", published = [] }) {
    const figure = interval ? rate(interval).estimate : blank;
    const lines = linesOf(label, Math.max(Math.floor(width / LETTER_WIDTH) - figure.length - 1, 8));
    area.bottom += ROW + LINE * (lines.length - 1);
    const y = area.bottom - 22;
    // The label stands over its point, but inside the chart.
    const half = ((Math.max(...lines.map((line) => line.length)) + figure.length + 1) * LETTER_WIDTH) / 2;
    const middle = Math.max(half, Math.min(interval ? x(interval.estimate) : 0, width - half));
    return svg("g",
      lines.map((line, index) =>
        svg("text.strong", { x: middle, y: y - 15 - LINE * (lines.length - 1 - index), "text-anchor": "middle" },
          line, index === lines.length - 1 && svg("tspan.figure", { dx: 7 }, figure))),
      interval && [
        whisker(x(interval.low), x(interval.high), y),
        svg("circle.mark.point", { cx: x(interval.estimate), cy: y, r: 4.5 }),
        published.map(({ source, estimate, words }) =>
          diamond(x(estimate), y, svg("title", `${source}: ${words}`))),
      ]);
  }

  const drawn = rows.map(draw);
  const words = rows.filter((row) => row.interval).map((row) => `${row.label}: ${rate(row.interval).range}`);
  return canvas(width, area.bottom + 42, `95% intervals. ${words.join("; ")}.`,
    svg("g", ticks.map((tick) => svg("line.grid", { x1: x(tick), x2: x(tick), y1: 0, y2: area.bottom }))),
    bottomAxis(area, x, ticks, percentLabels(ticks), "Deals won"),
    drawn);
}
