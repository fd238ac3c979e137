// The win rate over a job's first deals, as their number grows.

import { svg } from "../lib/dom.js";
import { compact, count, percent, rate } from "../lib/format.js";
import {
  bottomAxis, canvas, decadeTicks, HEIGHT, leftAxis, legendEntry, linear, logarithmic,
  percentLabels, placeholder, plotArea, roundTicks, swatch,
} from "./chart.js";

// The wide intervals of the very first deals would flatten all that follows.
const SKIPPED_SHARE = 0.01;
const MOST_SKIPPED = 1000;

export function convergenceLegend({ published }) {
  const dashes = svg("path.mark.published", { d: "M0 6H16" });
  return [
    legendEntry(swatch("band"), "95% interval"),
    published.length > 0 && legendEntry(dashes, "Published"),
  ];
}

export function convergenceChart({ convergence, published }, width) {
  const last = convergence.at(-1);
  if (!last) return placeholder();
  const points = convergence.filter(({ deals }) => deals >= Math.min(SKIPPED_SHARE * last.deals, MOST_SKIPPED));
  const shown = [...points.flatMap(({ low, high }) => [low, high]), ...published.map((each) => each.estimate)];
  const ticks = roundTicks(Math.min(...shown), Math.max(...shown), 6);
  const label = percentLabels(ticks);
  const area = plotArea(width, 14 + 7.5 * label(ticks.at(-1)).length);
  const x = logarithmic(points[0].deals, last.deals, area.left, area.right);
  const y = linear(ticks[0], ticks.at(-1), area.bottom, area.top);
  const trace = (bound) => points.map((point) => `${x(point.deals)},${y(point[bound])}`);

  return canvas(width, HEIGHT, `The estimate from ${words(points[0])}, to ${words(last)}.`,
    leftAxis(area, y, ticks, label),
    bottomAxis(area, x, decadeTicks(points[0].deals, last.deals, area.right - area.left), compact, "Deals"),
    svg("polygon.mark.band", { points: [...trace("high"), ...trace("low").reverse()].join(" ") }),
    svg("polyline.mark.estimate", { points: trace("estimate").join(" ") }),
    svg("path.mark.estimate", { d: `M${x(last.deals)} ${y(last.low)}V${y(last.high)}` }),
    svg("circle.mark.point", { cx: x(last.deals), cy: y(last.estimate), r: 4 }),
    publishedLines(published, last.estimate, area, y),
    svg("g", { fill: "transparent" }, points.map((point) =>
      svg("circle", { cx: x(point.deals), cy: y(point.estimate), r: 8 }, svg("title", words(point))))));
}

function words(point) {
  const { estimate, range } = rate(point);
  return `${estimate} (${range}) after ${count(point.deals)} deals`;
}

/** Each label stands on the side of its line that is away from our estimate. */
function publishedLines(published, ours, { left, right }, y) {
  return svg("g", published.map(({ source, estimate }, index) => [
    svg("line.mark.published", { x1: left, x2: right, y1: y(estimate), y2: y(estimate) }),
    svg("text.source", {
      x: right - 8 - 110 * index,
      y: y(estimate) + (estimate < ours ? 16 : -7),
      "text-anchor": "end",
    }, `${source} ${percent(estimate)}`),
  ]));
}
