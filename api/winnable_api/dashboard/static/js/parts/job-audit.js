// Auditing a job from its page, and what its latest audit found.

import { jobPath, post } from "../lib/api.js";
import { byId, fill, html } from "../lib/dom.js";
import { count, counted, moment } from "../lib/format.js";
import { onSubmit, optional, wholeNumber } from "../lib/forms.js";
import { subject } from "../lib/page.js";
import { dealLink, isOpen } from "./jobs.js";

const form = byId("audit");

/** `changed` is called after an audit. */
export function setUpAudit(changed) {
  onSubmit(form, async () => {
    const sample = optional(form.elements.sample, wholeNumber);
    fill(byId("audit-result"), html("p", "The workers are checking the deals. Keep this page open."));
    await post(`${jobPath(subject.job)}/audit`, { sample }).finally(() => setTimeout(changed));
  });
}

export function showAudit(job) {
  form.querySelector("button").disabled = isOpen(job);
  if (form.ariaBusy === "true") return;
  const { audit } = job;
  if (!audit) return fill(byId("audit-result"), html("p", isOpen(job) ? "It can be audited once it has ended." : "It has not been audited."));
  const facts = {
    "Wins replayed": count(audit.replayed),
    "Wins not found again": audit.unreplayed > 0 && count(audit.unreplayed),
    "Losses confirmed": count(audit.confirmed),
    "Losses left open": count(audit.open),
    Refuted: count(audit.refuted.length),
    Over: audit.sample ? `a sample of ${counted(audit.sample, "deal")}` : counted(audit.deals, "deal"),
    Ended: audit.finished_at ? moment(audit.finished_at) : "It was broken off",
  };
  return fill(byId("audit-result"),
    html("dl.facts", Object.entries(facts).map(([name, fact]) => fact && [html("dt", name), html("dd", fact)])),
    audit.refuted.map((refutation) => evidence(job, refutation)));
}

function evidence(job, { deal, verdict, moves, nodes }) {
  const proof = verdict === "won" ? `a whole search of ${counted(nodes, "position")} proves it lost.` : "it can be won.";
  return html("div", { "data-key": deal },
    html("p", dealLink(job, deal), ` is recorded as ${verdict}, but ${proof}`),
    moves.length > 0 && html("pre", moves.join(" ")));
}
