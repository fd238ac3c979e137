// Several win rates with their intervals, on one axis.

import { svg } from "../lib/dom.js";
import { percent, rate } from "../lib/format.js";
import {
  bottomAxis, canvas, legendEntry, linear, percentLabels, placeholder, roundTicks,
} from "./chart.js";

const ROW = 54;
const CAP = 6;
const LETTER_WIDTH = 7.8;

const whisker = (from, to, y, cap = CAP) =>
  svg("path.mark.estimate", { d: `M${from} ${y - cap}v${2 * cap}m0 ${-cap}H${to}m0 ${-cap}v${2 * cap}` });

const diamond = (x, y, ...children) =>
  svg("path.mark.diamond", { d: `M${x} ${y - 5}l5 5-5 5-5-5z` }, children);

export const intervalLegend = (rows) => [
  legendEntry(whisker(1, 15, 6, 4), "95% interval"),
  rows.some((row) => row.published?.length) && legendEntry(diamond(8, 6), "Published"),
];

/** A row has a `label`, an `interval` (null before its first deal) and perhaps `published` rates. */
export function intervalChart(rows, width) {
  const shown = rows.filter((row) => row.interval).flatMap(({ interval, published = [] }) =>
    [interval.low, interval.high, ...published.map((each) => each.estimate)]);
  if (!shown.length) return placeholder();
  const ticks = roundTicks(Math.min(...shown), Math.max(...shown), Math.min(width / 85, 10));
  const area = { left: 20, right: width - 20, bottom: rows.length * ROW + 4 };
  const x = linear(ticks[0], ticks.at(-1), area.left, area.right);

  function draw({ label, interval, published = [] }, index) {
    const y = index * ROW + 36;
    const figure = interval ? rate(interval).estimate : "no deals yet";
    const room = Math.floor(width / LETTER_WIDTH) - figure.length - 1;
    const text = label.length > room ? `${label.slice(0, room - 1)}…` : label;
    // The label stands over its point, but inside the chart.
    const half = ((text.length + figure.length + 1) * LETTER_WIDTH) / 2;
    const middle = Math.max(half, Math.min(interval ? x(interval.estimate) : 0, width - half));
    return svg("g",
      svg("text.strong", { x: middle, y: y - 15, "text-anchor": "middle" },
        text, svg("tspan.figure", { dx: 7 }, figure), svg("title", label)),
      interval && [
        whisker(x(interval.low), x(interval.high), y),
        svg("circle.mark.point", { cx: x(interval.estimate), cy: y, r: 4.5 }),
        published.map(({ source, estimate }) =>
          diamond(x(estimate), y, svg("title", `${source}: ${percent(estimate)}`))),
      ]);
  }

  const words = rows.filter((row) => row.interval).map((row) => `${row.label}: ${rate(row.interval).range}`);
  return canvas(width, area.bottom + 42, `95% intervals. ${words.join("; ")}.`,
    svg("g", ticks.map((tick) => svg("line.grid", { x1: x(tick), x2: x(tick), y1: 0, y2: area.bottom }))),
    bottomAxis(area, x, ticks, percentLabels(ticks), "Deals that can be won"),
    rows.map(draw));
}
