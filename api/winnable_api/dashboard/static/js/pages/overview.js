// The overview: the fleet's figures, the jobs and the workers.

import { get, jobPath, post, remove, studyPath } from "../lib/api.js";
import { byId, fill, html, table } from "../lib/dom.js";
import { capitalized, count, counted, duration, moment } from "../lib/format.js";
import { onSubmit } from "../lib/forms.js";
import { BUSY_SECONDS, poll, query } from "../lib/page.js";
import { gameName } from "../parts/catalog.js";
import { speed, watchFleet } from "../parts/fleet.js";
import { labelOf, learnStudies, studyOf } from "../parts/job-studies.js";
import {
  isOpen, jobLink, jobTitle, OPEN_STATES, progressBar, progressWords, rateCell, stateBadge, timeWords,
} from "../parts/jobs.js";
import { pager, studyTable } from "../parts/lists.js";
import { playerTitle, searchWords } from "../parts/players.js";

const PAGE_SIZE = 20;
const STUDIES_SHOWN = 3;

const JOB_COLUMNS = [
  { label: "Job", kind: "name", cell: nameCell },
  { label: "State", cell: stateBadge },
  { label: "Win rate, 95% interval", kind: "wide", cell: rateCell },
  {
    label: "Progress",
    kind: "progress",
    cell: (job) => [
      progressBar(job),
      html("div.under-bar", html("small", progressWords(job)), html("small", timeWords(job))),
    ],
  },
  {
    label: "",
    kind: "number",
    cell: (job) => isOpen(job) && html("button.plain", { value: job.id, "aria-label": `Cancel ${jobTitle(job)}` }, "Cancel"),
  },
];

const SOLVE_COLUMNS = [
  {
    label: "Solve",
    kind: "name",
    cell: ({ kind, variant, player, owner, created_at }) => [
      html("strong", `${capitalized(kind)} of ${variant}`),
      html("small", [`${player} player`, owner, moment(created_at)].filter(Boolean).join(" · ")),
    ],
  },
  { label: "State", cell: stateBadge },
  { label: "Budget", kind: "number", cell: (solve) => counted(solve.max_nodes, "node") },
  { label: "", kind: "number", cell: ({ id }) => html("button", { value: id }, "Stop") },
];

const filter = byId("filter");

let listed = [];

// Oldest first, which is the order in which a study submits its jobs.
const chosen = () => [...byId("jobs").querySelectorAll(":checked")].map((box) => box.value).reverse();

byId("jobs").addEventListener("change", offerComparison);
byId("compare-chosen").addEventListener("click", () => {
  const [first, second, ...more] = chosen();
  location.assign(more.length ? `/study?jobs=${chosen()}` : `/compare?first=${first}&second=${second}`);
});

fill(byId("tiles"), tiles(null));
for (const input of filter.elements) input.value = query.get(input.name) ?? "";

const refresh = poll(async () => {
  const paths = ["/status", `/jobs?${jobQuery()}`, `/studies?limit=${STUDIES_SHOWN}`];
  const [status, jobs, { studies }] = await Promise.all(paths.map((path) => get(path).catch(noSuchOwner)));
  listed = jobs.jobs ?? [];
  await learnStudies(listed);
  const isFiltered = [...filter.elements].some((input) => input.value);
  fill(byId("tiles"), tiles(status));
  filter.hidden &&= !jobs.total && !isFiltered;
  fill(byId("jobs"), jobs.total ? [jobTable(jobs.jobs), unreadable(jobs), pager(jobs, "jobs")]
    : isFiltered ? html("p.note", "No job matches.") : noJobs());
  byId("studies-panel").hidden = !studies.length;
  fill(byId("studies"), studyTable(studies));
  byId("owner-filter").hidden = !status.token_required && !filter.elements.owner.value;
  const { solves } = status.open_solves ? await get("/solves") : { solves: [] };
  byId("solves-panel").hidden = !solves.length;
  fill(byId("solves"), table(SOLVE_COLUMNS, solves.slice(0, PAGE_SIZE)));
  offerComparison();
  return BUSY_SECONDS;
});

watchFleet((id) => listed.find((job) => job.id === id));

onSubmit(byId("cancel-job"), async (id) => {
  await post(`${jobPath(id)}/cancel`);
  refresh();
});

onSubmit(byId("stop-solve"), async (id) => {
  await remove(`/solves/${id}?everyone=true`);
  refresh();
});

filter.addEventListener("submit", (event) => event.preventDefault());
filter.addEventListener("input", () => {
  const given = new URLSearchParams([...new FormData(filter)].filter(([, value]) => value));
  history.replaceState(null, "", given.size ? `?${given}` : "/");
  refresh();
});

/** What cannot be an owner's name owns nothing. */
function noSuchOwner(problem) {
  if (problem.field !== "owner") throw problem;
  return { total: 0 };
}

function jobQuery() {
  const { state, name, owner } = Object.fromEntries(new FormData(filter));
  const cursor = new URLSearchParams(location.search).get("cursor");
  const states = (state === "open" ? OPEN_STATES : [state]).map((each) => ["state", each]);
  const fields = { limit: PAGE_SIZE, cursor, name: name.trim(), owner: owner.trim() };
  return new URLSearchParams([...Object.entries(fields), ...states].filter(([, value]) => value));
}

function unreadable({ unreadable: ids }) {
  return ids.length > 0 && html("p.notice", `The records of these jobs are damaged: ${ids.join(", ")}. `,
    html("code", "winnable delete"), " removes one.");
}

function tiles(status) {
  const figures = {
    Workers: () => [count(status.workers), counted(status.open_jobs, "open job")],
    Cores: () => [count(status.cores), `${count(status.busy_cores)} busy`],
    "Deals a second": () => [speed(status), "over all jobs"],
    Backlog: () => [backlog(status), `${counted(status.backlog_deals, "deal")} to go`],
  };
  return Object.entries(figures).map(([label, read]) => {
    const [amount, detail] = status ? read() : ["–", "not known yet"];
    return html("div.panel", html("dt", label), html("dd.amount", amount), html("dd.note", detail));
  });
}

function backlog({ backlog_deals: deals, backlog_seconds: seconds, cores }) {
  if (!deals) return "None";
  return cores ? duration(seconds / cores) : "Waiting";
}

/** The jobs of one study follow each other, under a row that leads to it. */
function jobTable(jobs) {
  const rows = table(JOB_COLUMNS, jobs);
  [...rows.tBodies[0].rows].forEach((row, index) => {
    const study = studyOf(jobs[index]);
    row.classList.toggle("grouped", Boolean(study));
    if (!study || jobs[index - 1]?.study === study.id) return;
    row.before(html("tr.group", { "data-key": `study ${study.id} ${jobs[index].id}` }, html("th", { colspan: JOB_COLUMNS.length, scope: "rowgroup" },
      html("a", { href: studyPath(study.id) }, study.name ? `Study: ${study.name}` : "Study"), " ", html("small", counted(study.rows.length, "row")))));
  });
  return rows;
}

function nameCell(job) {
  // It belongs to no form, or Enter in it would press the first job's Cancel.
  const box = html("input", { type: "checkbox", form: "none", value: job.id, "aria-label": `Choose ${jobTitle(job)} to compare` });
  const priority = job.priority !== "normal" && `${job.priority} priority`;
  const details = [job.name && !labelOf(job) && gameName(job), playerTitle(job), ...searchWords(job), priority, job.owner, moment(job.created_at)].filter(Boolean);
  return html("div.tick", box, html("div", jobLink(job, labelOf(job)), html("small", details.join(" · "))));
}

function offerComparison() {
  const { length } = chosen();
  byId("compare-chosen").hidden = length < 2;
  fill(byId("compare-chosen"), `Compare these ${length}`);
}

function noJobs() {
  return html("div.empty",
    html("strong", "No jobs yet"),
    html("p", "A job solves many deals of one game and gives its win rate."),
    html("div.actions",
      html("a.button.primary", { href: "/new" }, "Start a job"),
      html("a.button", { href: "/deal?variant=agnes&deal=1" }, "Solve one deal")));
}
