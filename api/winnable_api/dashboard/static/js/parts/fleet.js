// The overview's account of the fleet: its history, its workers and its events.

import { chartIn } from "../charts/chart.js";
import { historyChart } from "../charts/history.js";
import { get, jobPath } from "../lib/api.js";
import { byId, fill, html, table } from "../lib/dom.js";
import { count, moment, roughly } from "../lib/format.js";
import { IDLE_SECONDS, poll } from "../lib/page.js";
import { labelOf } from "./job-studies.js";
import { jobLink } from "./jobs.js";

const WORKERS_SHOWN = 8;
const WORKER_SECONDS = 2;

const charts = [
  ["speed", "Deals a second", (point) => point.deals_per_second],
  ["cores", "Cores", (point) => point.cores],
  ["backlog", "The backlog", (point) => point.backlog_seconds / 3600],
].map(([id, name, valueOf]) => chartIn(byId(`history-${id}`), historyChart(name, valueOf)));

export const speed = ({ deals_per_second: deals }) => (deals < 0.01 ? "0" : roughly(deals));

/** `jobNamed` gives a job by its id, if the page has it. */
export function watchFleet(jobNamed) {
  let showsAll = false;
  const onJob = (id) => (jobNamed(id) ? jobLink(jobNamed(id), labelOf(jobNamed(id))) : html("a", { href: jobPath(id) }, `Job ${id}`));
  const columns = [
    {
      label: "Host",
      kind: "name",
      cell: ({ host, pid, version, started_at }) =>
        [html("strong", host), html("small", `process ${pid}, release ${version}, since ${moment(started_at)}`)],
    },
    { label: "Working on", kind: "whole", cell: ({ jobs, busy }) => (jobs.length ? jobs.map((id) => html("div", onJob(id))) : busy ? "Single deals" : "Nothing") },
    { label: "Busy cores", kind: "number", cell: (worker) => `${worker.busy} of ${worker.processes}` },
    { label: "Deals a second", kind: "number", cell: speed },
    { label: "Deals solved", kind: "number", cell: (worker) => count(worker.deals) },
  ];

  const showWorkers = poll(async () => {
    const { workers } = await get("/workers");
    fill(byId("workers"), workers.length ? table(columns, showsAll ? workers : workers.slice(0, WORKERS_SHOWN)) : html("p.note", "None is running."));
    byId("all-workers").hidden = workers.length <= WORKERS_SHOWN;
    fill(byId("all-workers"), showsAll ? `Show only ${WORKERS_SHOWN}` : `Show all ${count(workers.length)}`);
    return WORKER_SECONDS;
  }, () => {});
  byId("all-workers").addEventListener("click", () => {
    showsAll = !showsAll;
    showWorkers();
  });

  const showPast = poll(async () => {
    const [history, { events }] = await Promise.all([get(`/history?span=${byId("history").elements.source.value}`), get("/events")]);
    for (const draw of charts) draw(history);
    fill(byId("events"), events.length ? events.map(eventLine) : html("li.note", "Nothing has happened yet."));
    return IDLE_SECONDS;
  }, () => {});
  byId("history").addEventListener("change", showPast);
}

const eventLine = ({ at, text, job }) =>
  html("li", html("small", moment(at)), html("span", job ? html("a", { href: jobPath(job) }, text) : text));
