// The forms for a new job, for a rerun, and for taking in a result file.

import { jobPath, upload } from "../lib/api.js";
import { byId } from "../lib/dom.js";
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
onSubmit(form, async () => {
  const { id } = await submitOnce("/jobs", { ...editor.game, ...(await readJobForm(form)) });
  location.assign(jobPath(id));
});
onSubmit(rerunForm, async () => location.assign(await rerun(rerunForm)));
onSubmit(takeInForm, async () => {
  const { id } = await upload("/results", chosenFile(takeInForm.elements.results, limits.bodyBytes));
  // With no file chosen, another press cannot take it in twice.
  takeInForm.reset();
  location.assign(jobPath(id));
});
