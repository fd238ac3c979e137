// Several jobs side by side: their intervals, and each one's paired difference from the first.

import { chartIn } from "../charts/chart.js";
import { intervalChart, intervalLegend } from "../charts/intervals.js";
import { asProblem, comparePath, get, getLong, jobPath } from "../lib/api.js";
import { byId, fill, html, table } from "../lib/dom.js";
import { capitalized, count, counted, points, pValue } from "../lib/format.js";
import { poll, query } from "../lib/page.js";
import { gameName } from "../parts/catalog.js";
import {
  dealRange, isOpen, jobLink, jobTitle, pauseFor, progressBar, progressWords, rateCell, timeWords, VERDICTS,
} from "../parts/jobs.js";

const ids = [...new Set(query.get("jobs").split(",").filter(Boolean))];
const drawPlot = chartIn(byId("plot"), intervalChart);

const published = new Map();

// A comparison reads both jobs in full, so it is made once for each state that they end in.
const comparisons = new Map();
const stateOf = (job) => [job.id, job.done, job.unknown, isOpen(job)];
const pairKey = (job, baseline) => [stateOf(job), stateOf(baseline)].join();

poll(async () => {
  const jobs = await Promise.all(ids.map((id) => get(jobPath(id))));
  await Promise.all(jobs.filter(({ id }) => !published.has(id)).map(async ({ id }) =>
    published.set(id, (await get(`${jobPath(id)}/summary`)).published)));
  if (!jobs.length) return Infinity;
  show(jobs);
  for (const job of jobs.slice(1)) {
    await compare(job, jobs[0]);
    show(jobs);
  }
  return pauseFor(jobs);
});

async function compare(job, baseline) {
  const key = pairKey(job, baseline);
  if (isOpen(job) || isOpen(baseline) || comparisons.has(key)) return;
  try {
    comparisons.set(key, await getLong(`${comparePath(job.id, baseline.id)}?flips=0`));
  } catch (error) {
    if (asProblem(error).status !== 409) throw error;
    comparisons.set(key, { refusal: error.message });
  }
}

function show(jobs) {
  const [baseline] = jobs;
  const sameName = jobs.every((job) => job.name === baseline.name);
  const sameDeals = jobs.every((job) =>
    dealRange(job) === dealRange(baseline) && job.decks_sha256 === baseline.decks_sha256);
  const label = sameName ? gameName : jobTitle;
  const rows = jobs.map((job) =>
    ({ label: label(job), interval: job.unbroken ? job.win_rate : null, published: published.get(job.id) }));

  byId("study").hidden = false;
  fill(document.querySelector("h1"), (sameName && baseline.name) || "Study");
  fill(byId("about"), sameDeals
    ? `${counted(jobs.length, "rule set")} on ${dealRange(baseline)}`
    : `${counted(jobs.length, "job")}, not all on the same deals`);
  fill(byId("plot-legend"), intervalLegend(rows));
  drawPlot(rows);
  fill(byId("results"), table([
    { label: "Rule set", kind: "name", cell: (job) => [jobLink(job, label(job)), progress(job)] },
    ...VERDICTS.map((verdict) =>
      ({ label: capitalized(verdict), kind: "number", cell: (job) => count(job[verdict]) })),
    { label: "Win rate", kind: "number whole", cell: rateCell },
    { label: "Difference, in points", kind: "difference whole", cell: (job) => difference(job, baseline) },
  ], jobs));
}

function progress(job) {
  if (job.state === "done") return null;
  const words = [capitalized(job.state), progressWords(job), timeWords(job)];
  return [progressBar(job), html("small", words.filter(Boolean).join(" · "))];
}

function difference(job, baseline) {
  if (job === baseline) return html("small", "The baseline");
  const comparison = comparisons.get(pairKey(job, baseline));
  if (comparison?.refusal) return html("small", comparison.refusal);
  if (!comparison?.deals) return "–";
  const { estimate, range } = points(comparison.difference);
  return [
    html("strong", estimate), " ",
    html("a", { href: `/compare?first=${job.id}&second=${baseline.id}` }, "deal by deal"),
    html("small", `${range}, ${pValue(comparison.p_value)}`),
    comparison.deals < Math.max(job.done, baseline.done)
      && html("small", `Over the ${counted(comparison.deals, "deal")} that they share`),
    comparison.undecided > 0 && html("small", `${counted(comparison.undecided, "deal")} undecided`),
  ];
}
