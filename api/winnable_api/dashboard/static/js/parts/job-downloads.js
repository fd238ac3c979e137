// Downloading a job's deals, its manifest and its result file.

import { asProblem, getLong, jobPath, Problem } from "../lib/api.js";
import { byId, fill } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { digits, onSubmit, optional, wholeNumber } from "../lib/forms.js";
import { limits, subject } from "../lib/page.js";
import { download, fetchAndSave, saveJson } from "../lib/transfer.js";
import { difficultyText } from "./jobs.js";
import { isBlind } from "./players.js";

const path = jobPath(subject.job);
const form = byId("export");
const { elements } = form;

/** Fits the forms to the job. What they depend on never changes. */
export function setUpDownloads(job) {
  const fileName = (ending) => `${job.variant}-${job.id}.${ending}`;
  if (isBlind(job)) elements.solutions.labels[0].lastChild.data = " Add the moves of each game, won or lost";
  if (job.find !== null) startFromTheFound(job);
  form.addEventListener("input", showBounds);
  showBounds();

  onSubmit(form, async (format) => {
    const filter = readFilter();
    const address = `${path}/deals.${format}?${filter}`;
    if (!filter.has("solutions")) return download(address);
    fill(byId("downloading"), "The workers are finding the moves. Keep this page open.");
    return fetchAndSave(address, fileName(format)).finally(() => fill(byId("downloading")));
  });

  onSubmit(byId("manifest"), async (what) => {
    if (what === "results") await download(`${path}/results`);
    else saveJson(await getLong(`${path}/manifest`), fileName("manifest.json"));
  });
}

function startFromTheFound({ find, difficulty }) {
  for (const box of elements.verdict) box.checked = box.value === "won";
  elements.difficulty.value = difficulty ? difficultyText(difficulty) : "";
  elements.limit.value = count(find);
  // To the API, a job's won deals are those that it was asked to find.
  elements.difficulty.placeholder = elements.difficulty.value || "Any";
  elements.limit.placeholder = "All that were asked for";
}

/** Only a class of effort is kept of each deal, so the bounds that hold are those of whole classes. */
function showBounds() {
  let least, most;
  try {
    [least, most] = [elements.min_nodes, elements.max_nodes].map((input) => optional(input, wholeNumber));
  } catch (error) {
    asProblem(error);
  }
  const classOf = (nodes) => limits.effortClasses.find(([, top]) => nodes <= top) ?? [nodes, nodes];
  const bounds = [
    least !== undefined && `at least ${count(classOf(least)[0])}`,
    most !== undefined && `at most ${count(classOf(most)[1])}`,
  ].filter(Boolean).join(" and ");
  fill(byId("bounds"), bounds && `Effort is kept only roughly, so you get the deals that took ${bounds} nodes.`);
}

function readFilter() {
  const verdicts = new FormData(form).getAll("verdict");
  if (!verdicts.length) throw new Problem("Tick at least one verdict.");
  const fields = {
    ...Object.fromEntries(["min_nodes", "max_nodes", "limit"].map((name) => [name, optional(elements[name], digits)])),
    difficulty: optional(elements.difficulty),
    solutions: elements.solutions.checked,
    cards: elements.cards.checked,
  };
  const given = Object.entries(fields).filter(([, value]) => value);
  return new URLSearchParams([...verdicts.map((verdict) => ["verdict", verdict]), ...given]);
}
