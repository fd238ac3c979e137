// The form for a new job.

import { jobPath } from "../lib/api.js";
import { byId } from "../lib/dom.js";
import { followSource, onSubmit } from "../lib/forms.js";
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
