// A study: its rates, each row's paired difference from the baseline, and its files.

import { chartIn } from "../charts/chart.js";
import { intervalChart, intervalLegend } from "../charts/intervals.js";
import { linesChart, linesLegend, MOST_LINES } from "../charts/lines.js";
import { get, getLong, post, remove, studyPath } from "../lib/api.js";
import { breakable, byId, fill, html, table, withCode } from "../lib/dom.js";
import { capitalized, count, counted, points, pValue } from "../lib/format.js";
import { onSubmit, optional } from "../lib/forms.js";
import { poll, setTitle, subject } from "../lib/page.js";
import { download, fetchAndSave, saveJson } from "../lib/transfer.js";
import {
  isOpen, jobLink, pauseFor, progressBar, progressWords, rateCell, skippedNotice, stateBadge, timeWords, VERDICTS,
} from "../parts/jobs.js";
import { checkRerun, whyDifferent } from "../parts/rerun.js";
import { submitOnce } from "../parts/submit.js";

const path = studyPath(subject.study);
const drawPlot = chartIn(byId("plot"), (data, width) =>
  (data.grid ? linesChart(data, width) : intervalChart(data.rows, width)));

let study;

// Comparing reads every job in full, so it is done once for each state in which they have ended.
let compared = null;
const stateOf = (job) => (isOpen(job) ? null : [job.id, job.done, job.unknown, job.retrying].join());
const jobOf = (row, { jobs } = study) => jobs.find((job) => job.id === row.job);

const refresh = poll(async () => {
  study = await get(`${path}?compare=false`).catch((problem) => {
    if (problem.status === 404) byId("study").hidden = true;
    throw problem;
  });
  show();
  if (study.rows.some((row) => isReady(row) && !isCompared(row))) {
    compared = await getLong(path);
    show();
  }
  fill(byId("rerun"), await rerunNotice());
  return pauseFor(study.jobs);
});

onSubmit(byId("actions"), async (action) => {
  if (action === "cancel") {
    await post(`${path}/cancel`);
    refresh();
  } else if (action === "ask") byId("deletion").hidden = false;
});
onSubmit(byId("deletion"), async (what) => {
  byId("deletion").hidden = what === "nothing";
  if (what === "nothing") return;
  await remove(`${path}?jobs=${what === "jobs"}`);
  location.assign("/studies");
});
onSubmit(byId("keep"), async () => {
  const request = { jobs: study.jobs.map((job) => job.id), name: optional(byId("keep").elements.name) };
  location.assign(studyPath((await submitOnce("/studies", request)).id));
});
onSubmit(byId("files"), async (file) => {
  const name = (ending) => `study${study.created_at ? `-${study.id}` : ""}.${ending}`;
  if (file === "manifest") saveJson(await getLong(`${path}/manifest`), name("manifest.json"));
  else if (file === "verdicts.csv") await download(`${path}/${file}`);
  else await fetchAndSave(`${path}/${file}`, name(file.split(".")[1]));
});

/** Whether the row's job and the baseline are two, and have both ended. */
function isReady(row) {
  const [job, baseline] = [jobOf(row), study.jobs[0]];
  return Boolean(job) && job !== baseline && !isOpen(job) && !isOpen(baseline);
}

function isCompared(row) {
  const states = (version) => [jobOf(row, version), version.jobs[0]].map((job) => job && stateOf(job)).join(" ");
  return compared !== null && states(compared) === states(study);
}

function show() {
  const isKept = study.created_at !== null;
  const rows = study.rows.map((row, id) => ({ ...row, id, found: jobOf(row) }));
  const plotted = rows.map(({ label, found, published }) =>
    ({ label, interval: found?.unbroken ? found.win_rate : null, blank: found ? undefined : "deleted", published }));

  byId("study").hidden = false;
  setTitle(study.name || "Study");
  fill(byId("name"), study.name || "Study");
  fill(byId("state"), stateBadge(study));
  fill(byId("about"), study.about, study.owner && ` Its owner is ${study.owner}.`);
  byId("actions").querySelector("[value=cancel]").hidden = !isOpen(study);
  byId("actions").querySelector("[value=ask]").hidden = !isKept;
  byId("keep").hidden = isKept || study.jobs.length < 2;
  fill(byId("notices"), isKept ? null : missingNotice(), skippedNotice(study.jobs),
    [...new Set(study.jobs.map((job) => job.notice))].map((notice) => notice && html("p.notice", withCode(notice))));
  const grid = study.grid?.headings.length <= MOST_LINES ? study.grid : null;
  fill(byId("plot-legend"), grid ? linesLegend(grid, plotted) : intervalLegend(plotted));
  drawPlot({ grid, rows: plotted });
  byId("grid").parentElement.hidden = !study.grid;
  fill(byId("grid"), study.grid && gridTable(study.grid, rows));
  const ofJob = (cell) => ({ found }) => (found ? cell(found) : "–");
  fill(byId("results"), table([
    { label: "Rule set", kind: "name", cell: nameCell },
    ...VERDICTS.map((verdict) =>
      ({ label: capitalized(verdict), kind: "number", cell: ofJob((job) => count(job[verdict])) })),
    { label: "Win rate", kind: "number whole", cell: ofJob(rateCell) },
    ...(rows.some((row) => row.published.length) ? [{ label: "Published", kind: "number whole", cell: publishedCell }] : []),
    { label: "Difference, in points", kind: "difference whole", cell: difference },
  ], rows));
}

function gridTable({ setting, headings, rows: lines }, rows) {
  const cell = (row) => row?.found && [rateCell(row.found), publishedCell(row)];
  return table([
    { label: setting, kind: "name", cell: ({ value }) => `${setting}=${value}` },
    ...headings.map((label, index) => ({ label, kind: "number whole", cell: ({ cells }) => cell(rows[cells[index]]) ?? "–" })),
  ], lines.map((line, id) => ({ ...line, id })));
}

function publishedCell({ published }) {
  return published.map(({ source, words }) => html("small", `${source} ${words}`));
}

function missingNotice() {
  const missing = new Set(subject.study.split(",").filter(Boolean)).size - study.rows.length;
  return missing > 0 && html("p.notice", `This address names ${counted(missing, "job")} that the server no longer has.`);
}

function nameCell({ label, found: job, note }) {
  if (!job) return [breakable(label), html("small", note)];
  const words = [capitalized(job.state), progressWords(job), timeWords(job)].filter(Boolean);
  return [jobLink(job, breakable(label)), job.state !== "done" && [progressBar(job), html("small", words.join(" · "))]];
}

function difference(row) {
  const [job, baseline] = [row.found, study.jobs[0]];
  if (job && job === baseline) return html("small", "The baseline");
  if (!isReady(row) || !isCompared(row)) return "–";
  const pair = compared.comparisons.find(({ first }) => first === job.id);
  if (!pair?.deals) return html("small", compared.rows.find((each) => each.job === job.id).note ?? "–");
  const { estimate, range } = points(pair.difference);
  return [
    html("strong", estimate), " ",
    html("a", { href: `/compare?first=${job.id}&second=${baseline.id}` }, "deal by deal"),
    html("small", `${range}, ${pValue(pair.p_value)}`),
    pair.deals < Math.max(job.done, baseline.done) && html("small", `Over the ${counted(pair.deals, "deal")} that they share`),
    pair.undecided > 0 && html("small", `${counted(pair.undecided, "deal")} undecided`),
  ];
}

async function rerunNotice() {
  const rows = study.rows.filter((row) => row.claim && row.job);
  if (!rows.length) return null;
  const outcomes = [];
  for (const row of rows) outcomes.push((await checkRerun(jobOf(row), row.claim)).outcome);
  const having = (outcome) => rows.filter((_, index) => outcomes[index] === outcome);
  const [different, same] = ["different", "same"].map(having);
  if (different.length) {
    return html("p.notice.bad", html("strong", "The rerun does not give the manifest’s checksum for "),
      different.map((row) => row.label).join(", "), `. ${whyDifferent(jobOf(different[0]))}`);
  }
  if (having("waiting").length) return html("p.notice", "This is a rerun. Its checksums are compared once its deals are finished.");
  if (same.length === study.rows.length) return html("p.notice.good", html("strong", "The rerun gives the manifest’s checksum for every row."));
  return html("p.notice", `The rerun gives the manifest’s checksum for ${counted(same.length, "row")}. The others were retried or deleted.`);
}
