// The forms for a new job, and for a rerun.

import { jobPath } from "../lib/api.js";
import { byId } from "../lib/dom.js";
import { followSource, onSubmit } from "../lib/forms.js";
import { rerun } from "../parts/rerun.js";
import { RulesEditor } from "../parts/rules-editor.js";
import { readJobFields, submitJobs } from "../parts/submit.js";

const form = byId("new-job");
const editor = new RulesEditor(form.querySelector(".rules-editor"));

editor.describeIn(byId("words"));
followSource(form);
onSubmit(form, async () => {
  const [id] = await submitJobs([{ ...editor.game, ...(await readJobFields(form)) }]);
  location.assign(jobPath(id));
});
onSubmit(byId("rerun"), async () => location.assign(await rerun(byId("rerun"))));
