// The forms for a new job, for a rerun, and for taking in a result file.

import { jobPath, post, upload } from "../lib/api.js";
import { byId, fill, html } from "../lib/dom.js";
import { byteSize, counted, duration } from "../lib/format.js";
import { chosenFile, onSubmit } from "../lib/forms.js";
import { limits } from "../lib/page.js";
import { readJobForm, setUpJobForm } from "../parts/job-form.js";
import { rerun } from "../parts/rerun.js";
import { RulesEditor } from "../parts/rules-editor.js";
import { submitOnce } from "../parts/submit.js";

const [form, rerunForm, takeInForm] = ["new-job", "rerun", "take-in"].map(byId);
const editor = new RulesEditor(form.querySelector(".rules-editor"));

editor.describeIn(byId("words"));
setUpJobForm(form, editor);
onSubmit(form, async (action) => {
  const request = { ...editor.game, ...(await readJobForm(form)) };
  if (action === "estimate") await estimate(request);
  else location.assign(jobPath((await submitOnce("/jobs", request)).id));
});
form.addEventListener("input", () => fill(byId("estimate")));
onSubmit(rerunForm, async () => location.assign(await rerun(rerunForm)));
onSubmit(takeInForm, async () => {
  const { id } = await upload("/results", chosenFile(takeInForm.elements.results, limits.resultBytes));
  // With no file chosen, another press cannot take it in twice.
  takeInForm.reset();
  location.assign(jobPath(id));
});

async function estimate(request) {
  const waiting = html("p.note", "The workers are solving a short pilot…");
  byId("estimate").replaceChildren(waiting);
  try {
    const { deals, cpu_seconds: cpu, seconds, cores, bytes, pilot_deals: pilot } = await post("/estimates", request);
    // The form may have changed meanwhile.
    if (!waiting.isConnected) return;
    byId("estimate").append(html("p.notice.good",
      html("strong", `About ${duration(seconds)} on ${counted(cores, "core")}`), " with no other work. ",
      `${counted(deals, "deal")} take ${duration(cpu)} of CPU time, and ${byteSize(bytes)} of storage. `,
      `This is from a pilot of ${counted(pilot, "deal")}; rare hard deals can double it.`));
  } finally {
    waiting.remove();
  }
}
