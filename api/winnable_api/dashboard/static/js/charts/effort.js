// A histogram of the nodes that each deal's search took, stacked by verdict.

import { svg } from "../lib/dom.js";
import { capitalized, compact, count } from "../lib/format.js";
import { VERDICTS } from "../parts/jobs.js";
import {
  bottomAxis, canvas, decadeTicks, HEIGHT, leftAxis, legendEntry, linear, logarithmic,
  placeholder, plotArea, roundTicks, swatch,
} from "./chart.js";

// The rare hard deals are the ones that cost the time, so a bar of one deal stays visible.
const THINNEST = 1.5;

const total = (bin) => bin.won + bin.lost + bin.unknown;

export const effortLegend = () =>
  VERDICTS.map((verdict) => legendEntry(swatch(verdict), capitalized(verdict)));

export function effortChart({ effort }, width) {
  const bins = doublings(effort);
  if (!bins.length) return placeholder();
  const fullest = bins.reduce((best, bin) => (total(bin) > total(best) ? bin : best));
  const ticks = roundTicks(0, total(fullest), 5, 1);
  const area = plotArea(width, 44);
  const [least, most] = [1, 2 * bins.at(-1).from];
  const x = logarithmic(least, most, area.left, area.right);
  const y = linear(0, ticks.at(-1), area.bottom, area.top);

  function bar(bin) {
    let top = area.bottom;
    const parts = VERDICTS.filter((verdict) => bin[verdict]).map((verdict) => {
      const height = Math.max(area.bottom - y(bin[verdict]), THINNEST);
      top -= height;
      const across = { x: x(bin.from) + 1, width: x(2 * bin.from) - x(bin.from) - 2 };
      return svg("rect.mark", { class: verdict, ...across, y: top, height });
    });
    return svg("g", svg("title", words(bin)), parts);
  }

  return canvas(width, HEIGHT, `Deals by search effort. The most took ${words(fullest)}.`,
    leftAxis(area, y, ticks, compact),
    bottomAxis(area, x, decadeTicks(least, most, area.right - area.left), compact, "Nodes searched for a deal"),
    svg("g", bins.map(bar)));
}

/** Bins from one power of two to the next. The API's finer ones are uneven among small counts. */
function doublings(effort) {
  const bins = new Map();
  for (const fine of effort) {
    const from = 2 ** Math.floor(Math.log2(Math.max(fine.min_nodes, 1)));
    if (!bins.has(from)) bins.set(from, { from, won: 0, lost: 0, unknown: 0 });
    for (const verdict of VERDICTS) bins.get(from)[verdict] += fine[verdict];
  }
  return [...bins.values()];
}

function words(bin) {
  const counts = VERDICTS.map((verdict) => `${count(bin[verdict])} ${verdict}`).join(", ");
  return `${count(bin.from === 1 ? 0 : bin.from)} to ${count(2 * bin.from - 1)} nodes: ${counts}`;
}
