// What the server wrote into the page, and keeping the page up to date.

import { asProblem } from "./api.js";
import { byId, fill, html } from "./dom.js";
import { capitalized } from "./format.js";

export const limits = JSON.parse(document.body.dataset.limits);

/** The job, the deal number or the study in the page's path, where it has them. */
export const subject = JSON.parse(document.body.dataset.subject);

export const query = new URLSearchParams(location.search);

/** The window's event for a token that has just been accepted. */
export const AUTHORIZED = "authorized";

/** The window's event for each fresh `/status`, which is its `detail`. */
export const STATUS = "fleet-status";

export const BUSY_SECONDS = 1;
export const IDLE_SECONDS = 5;

// A slow request is followed by a longer rest, so that watching never loads the server much.
const REST_FACTOR = 3;

export function setTitle(title) {
  document.title = `${title} · winnable`;
}

function showProblem(message) {
  const back = html("a", { href: "/" }, "Go to the overview");
  fill(byId("page-problem"), message && html("div.notice.bad", html("p", capitalized(message)), back));
}

/**
 * Runs a task now, and again after the seconds that it returns, or never if it returns Infinity.
 * It rests in a hidden tab. Returns a function that runs it again at once.
 */
export function poll(task, report = reportUnlessOutage) {
  let timer;
  let running = false;
  let wanted = false;
  let resting = false;
  let finished = false;

  async function run() {
    if (finished) return;
    clearTimeout(timer);
    resting = false;
    wanted = running;
    if (running) return;
    running = true;
    const started = performance.now();
    let pause;
    try {
      pause = Math.max(1000 * (await task()), REST_FACTOR * (performance.now() - started));
      report(null);
    } catch (error) {
      const problem = asProblem(error);
      pause = problem.isFinal ? Infinity : 1000 * (problem.isOutage ? BUSY_SECONDS : IDLE_SECONDS);
      report(problem);
    }
    running = false;
    finished = pause === Infinity;
    if (wanted) run();
    else if (!finished) timer = setTimeout(runUnlessHidden, pause);
  }

  function runUnlessHidden() {
    resting = document.hidden;
    if (!resting) run();
  }

  document.addEventListener("visibilitychange", () => resting && runUnlessHidden());
  // On "back" the browser may bring the page out of its cache, with figures of any age.
  addEventListener("pageshow", (event) => event.persisted && run());
  addEventListener(AUTHORIZED, run);
  run();
  return run;
}

/** The banner speaks of outages, and asks for a token. */
function reportUnlessOutage(problem) {
  showProblem(problem && !problem.isOutage && problem.status !== 401 && problem.message);
}

/** The result of a task that is tried again through outages. After a final refusal it never comes. */
export function eventually(task) {
  return new Promise((resolve) => {
    poll(async () => {
      resolve(await task());
      return Infinity;
    });
  });
}
