// Downloading a job's deals and its manifest.

import { getFile, getLong, jobPath, PREFIX, Problem, token } from "../lib/api.js";
import { byId } from "../lib/dom.js";
import { digits, onSubmit } from "../lib/forms.js";
import { subject } from "../lib/page.js";
import { download, save } from "../lib/transfer.js";

const path = jobPath(subject.job);

export function setUpDownloads(getJob) {
  const fileName = (ending) => `${getJob().variant}-${getJob().id}.${ending}`;

  onSubmit(byId("export"), async (format) => {
    const filter = readFilter(byId("export"));
    const address = `${path}/deals.${format}?${filter}`;
    if (filter.has("solutions") && token.get()) {
      // A link cannot carry the token, so this one file passes through the page.
      save(await getFile(address), fileName(format));
      return;
    }
    // The browser would report a refusal only as a failed download. Asking for no rows gets its words.
    filter.set("limit", 0);
    await getFile(`${path}/deals.${format}?${filter}`);
    download(PREFIX + address);
  });

  onSubmit(byId("manifest"), async () => {
    const manifest = await getLong(`${path}/manifest`);
    save(`${JSON.stringify(manifest, null, 2)}\n`, fileName("manifest.json"));
  });
}

function readFilter(form) {
  const verdicts = new FormData(form).getAll("verdict");
  if (!verdicts.length) throw new Problem("Tick at least one verdict.");
  const filter = new URLSearchParams(verdicts.map((verdict) => ["verdict", verdict]));
  for (const name of ["min_nodes", "max_nodes", "limit"]) {
    if (form.elements[name].value.trim()) filter.set(name, digits(form.elements[name]));
  }
  if (form.elements.solutions.checked) filter.set("solutions", true);
  return filter;
}
