// What the charts share: fitting their box, scales, ticks and legends.

import { fill, html, svg } from "../lib/dom.js";
import { percent } from "../lib/format.js";

export const HEIGHT = 250;

/** Returns a function that draws data in the box. It is drawn again when the box's width changes. */
export function chartIn(box, draw) {
  let latest = null;
  const show = (data = latest) => {
    latest = data;
    if (latest && box.clientWidth) fill(box, draw(latest, box.clientWidth));
  };
  // In the next frame, because drawing changes the height that is being observed.
  new ResizeObserver(() => requestAnimationFrame(() => show())).observe(box);
  return show;
}

export const canvas = (width, height, label, ...marks) =>
  svg("svg", { width: "100%", height, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label }, marks);

export const placeholder = () => html("p.empty.note", "This is drawn once the first deals are finished.");

/** The area inside the axes. */
export const plotArea = (width, left) => ({ left, right: width - 14, top: 8, bottom: HEIGHT - 42 });

export const linear = (from, to, start, end) => (value) =>
  start + ((value - from) / (to - from || 1)) * (end - start);

export function logarithmic(from, to, start, end) {
  const scale = linear(Math.log(from), Math.log(to), start, end);
  return (value) => scale(Math.log(value));
}

/** Evenly spaced round numbers, about `count` of them, that enclose the range. */
export function roundTicks(low, high, count, smallestStep = 1e-9) {
  const rough = Math.max((high - low) / count, smallestStep);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((factor) => factor * unit >= rough * 0.999);
  // The slack keeps a rounding error from adding a tick past 100%.
  const first = Math.floor(low / step + 1e-9);
  const last = Math.max(Math.ceil(high / step - 1e-9), first + 1);
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
}

/** The powers of ten in a range, thinned to fit the width, or else the range's ends. */
export function decadeTicks(low, high, width) {
  const ticks = [];
  for (let tick = 1; tick <= high; tick *= 10) if (tick >= low) ticks.push(tick);
  const every = Math.ceil((ticks.length * 44) / width);
  return ticks.length > 1 ? ticks.filter((_, index) => index % every === 0) : [low, high];
}

/** Writes each of these ticks as a percentage, with the decimals that tell them apart. */
export function percentLabels([first, second]) {
  const decimals = Math.max(0, Math.ceil(-Math.log10(100 * (second - first)) - 1e-6));
  return (tick) => percent(tick, decimals);
}

export function leftAxis(area, y, ticks, label) {
  return svg("g", ticks.map((tick) => [
    svg("line.grid", { x1: area.left, x2: area.right, y1: y(tick), y2: y(tick) }),
    svg("text", { x: area.left - 8, y: y(tick) + 4, "text-anchor": "end" }, label(tick)),
  ]));
}

export function bottomAxis({ left, right, bottom }, x, ticks, label, title) {
  return svg("g", { "text-anchor": "middle" },
    svg("line.axis", { x1: left, x2: right, y1: bottom, y2: bottom }),
    svg("text", { x: (left + right) / 2, y: bottom + 38 }, title),
    ticks.map((tick) => [
      svg("line.axis", { x1: x(tick), x2: x(tick), y1: bottom, y2: bottom + 4 }),
      svg("text", { x: x(tick), y: bottom + 18 }, label(tick)),
    ]));
}

/** An entry of a legend, for a mark that is drawn in a box of 16 by 12. */
export const legendEntry = (mark, words) =>
  html("span", svg("svg", { width: 16, height: 12, "aria-hidden": true }, mark), words);

export const swatch = (kind) => svg("rect.mark", { class: kind, width: 16, height: 12, rx: 2 });
