// On every page: watches the service, says what is the matter with it, and takes the token.

import { asProblem, get, post, Problem, token } from "../lib/api.js";
import { byId, fill, html } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { onSubmit } from "../lib/forms.js";
import { AUTHORIZED, IDLE_SECONDS, poll, STATUS } from "../lib/page.js";

const STATUS_SECONDS = 2;

const tokenForm = byId("token-form");
const code = (text) => html("code", text);

poll(async () => {
  const status = await get("/status").catch(showRefusal);
  if (!status) return IDLE_SECONDS;
  showStatus(status);
  dispatchEvent(new CustomEvent(STATUS, { detail: status }));
  return STATUS_SECONDS;
}, showOutage);

onSubmit(tokenForm, async () => {
  const value = tokenForm.elements.token.value.trim();
  const wrong = new Problem("That is not one of this server’s tokens.", "token");
  if (!/^[ -~]+$/.test(value)) throw wrong;
  await post("/session", {}, { Authorization: `Bearer ${value}` }).catch((error) => {
    throw asProblem(error).status === 401 ? wrong : error;
  });
  token.set(value);
  tokenForm.reset();
  tokenForm.hidden = true;
  for (const alert of document.querySelectorAll(".problem")) alert.textContent = "";
  byId("main").focus();
  dispatchEvent(new Event(AUTHORIZED));
});

byId("forget-token").addEventListener("click", () => {
  token.forget();
  // Which also clears the page of all that the token let it read.
  location.reload();
});

/** The status is refused without a token, and to a player's, which is still good for the deal page. */
function showRefusal(error) {
  const { status } = asProblem(error);
  if (![401, 403].includes(status)) throw error;
  showHolder(status === 403 ? { role: "player" } : {});
  show();
}

function showHolder({ owner, role }) {
  tokenForm.hidden = Boolean(role);
  byId("forget-token").hidden = !token.get();
  fill(byId("holder"), token.get() && role && (owner ? `Using ${owner}’s token (${role})` : `Using a ${role}’s token`));
}

function showStatus(status) {
  showHolder(status);
  if (status.workers) {
    show(html("span.badge.done", counted(status.workers, "worker"), ", ", counted(status.cores, "core")));
    return;
  }
  show(
    html("span.badge.queued", "No workers"),
    html("p.notice", html("strong", "No worker is running,"), " so jobs and deals wait. Start one with ",
      code("winnable worker"), " on this server’s ", code("WINNABLE_REDIS_URL"), "."),
  );
}

function showOutage(problem) {
  document.body.classList.toggle("outage", Boolean(problem));
  if (!problem) return;
  const cause = problem.status === 503
    ? [html("strong", "Redis is unavailable."), " ", problem.message]
    : [html("strong", problem.message), " ", code("winnable up"), " starts the whole service."];
  show(
    html("span.badge.failed", "Offline"),
    html("p.notice.bad", cause, " This page keeps trying; until then its figures may be old."),
  );
}

function show(badge, notice) {
  fill(byId("fleet"), badge);
  fill(byId("banner"), notice);
}
