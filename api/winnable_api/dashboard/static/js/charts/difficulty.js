// A histogram of the share of its tries that each deal won.

import { svg } from "../lib/dom.js";
import { compact, counted, percent } from "../lib/format.js";
import {
  bottomAxis, canvas, HEIGHT, leftAxis, legendEntry, linear, placeholder, plotArea, roundTicks, swatch,
} from "./chart.js";

const MOST_BARS = 20;
const THINNEST = 1.5;
const SHARES = [0, 0.25, 0.5, 0.75, 1];

export const difficultyLegend = () =>
  [legendEntry(swatch("lost"), "No try won"), legendEntry(swatch("won"), "Won")];

export function difficultyChart({ tries, tries_histogram: histogram }, width) {
  if (!histogram.some(Boolean)) return placeholder();
  const step = Math.ceil(tries / MOST_BARS);
  const bins = binsOf(histogram, step);
  const fullest = bins.reduce((best, bin) => (bin.deals > best.deals ? bin : best));
  const ticks = roundTicks(0, fullest.deals, 5, 1);
  const area = plotArea(width, 44);
  // A bar is centered on its counts. That of no win at all is as wide as the others.
  const x = linear(0.5 - step, tries + 0.5, area.left, area.right);
  const y = linear(0, ticks.at(-1), area.bottom, area.top);
  const words = ({ least, most, deals }) =>
    `${counted(deals, "deal")} won ${least === most ? least : `${least} to ${most}`} of the ${tries}`;

  function bar(bin) {
    const [left, right] = [x(bin.least ? bin.least - 0.5 : 0.5 - step), x(bin.most + 0.5)];
    const height = Math.max(area.bottom - y(bin.deals), THINNEST);
    const box = { x: left + 0.5, width: Math.max(right - left - 1, 1), y: area.bottom - height, height };
    return svg("rect.mark", { class: bin.least ? "won" : "lost", ...box }, svg("title", words(bin)));
  }

  return canvas(width, HEIGHT, `Deals by the tries that they won. The tallest bar: ${words(fullest)}.`,
    leftAxis(area, y, ticks, compact),
    bottomAxis(area, (share) => x(share * tries), SHARES, (share) => percent(share, 0), "Share of tries won, from hard to easy"),
    svg("g", bins.filter((bin) => bin.deals).map(bar)));
}

/** The deals that won no try stand apart, since they may not be winnable at all. */
function binsOf(histogram, step) {
  const bins = [{ least: 0, most: 0, deals: histogram[0] }];
  for (let least = 1; least < histogram.length; least += step) {
    const counts = histogram.slice(least, least + step);
    bins.push({ least, most: least + counts.length - 1, deals: counts.reduce((sum, deals) => sum + deals) });
  }
  return bins;
}
