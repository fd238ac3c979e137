// One of the fleet's figures over time.

import { html, svg } from "../lib/dom.js";
import { compact, moment, roughly } from "../lib/format.js";
import { bottomAxis, canvas, leftAxis, linear, roundTicks } from "./chart.js";

const HEIGHT = 150;
const HOUR_MS = 3_600_000;

// Each span's length, and its axis: so many of this unit ago.
const SPANS = {
  hour: { length: HOUR_MS, unit: HOUR_MS / 60, name: "min", ticks: [60, 30, 0] },
  day: { length: 24 * HOUR_MS, unit: HOUR_MS, name: "h", ticks: [24, 12, 0] },
  week: { length: 7 * 24 * HOUR_MS, unit: 24 * HOUR_MS, name: "days", ticks: [6, 3, 0] },
};

/** Gives what draws the figure that `valueOf` takes from each point. */
export const historyChart = (name, valueOf) => ({ span, step_seconds: stepSeconds, points }, width) => {
  if (!points.length) return html("p.note", "Nothing has run in this time.");
  const { length, unit, name: unitName, ticks: ages } = SPANS[span];
  const step = 1000 * stepSeconds;
  const steps = points.map((point) => ({ at: Date.parse(point.at), value: valueOf(point) }));
  // This browser's clock may be behind the server's.
  const now = Math.max(Date.now(), steps.at(-1).at);
  const most = Math.max(...steps.map(({ value }) => value));
  const ticks = roundTicks(0, most || 1, 3);
  const area = { left: 14 + 7.5 * Math.max(...ticks.map((tick) => compact(tick).length)), right: width - 14, top: 8, bottom: HEIGHT - 24 };
  const scale = linear(now - length, now, area.left, area.right);
  const x = (time) => Math.min(Math.max(scale(time), area.left), area.right);
  const y = linear(0, ticks.at(-1), area.bottom, area.top);
  // A step without a point is left blank, and is never bridged by the line.
  const line = steps.map(({ at, value }, index) =>
    `${at - steps[index - 1]?.at === step ? "L" : "M"}${x(at)} ${y(value)}H${x(at + step)}`);
  const bars = steps.map(({ at, value }) => `M${x(at)} ${area.bottom}V${y(value)}H${x(at + step)}V${area.bottom}Z`);
  const peak = steps.findLast(({ value }) => value === most);

  return canvas(width, HEIGHT, `${name} over the last ${span}: at most ${roughly(most)}, on ${moment(peak.at)}.`,
    leftAxis(area, y, ticks, compact),
    bottomAxis(area, (age) => x(now - age * unit), ages, (age) => (age ? `−${age} ${unitName}` : "now")),
    svg("path.mark.band", { d: bars.join("") }),
    svg("path.mark.estimate", { d: line.join("") }));
};
