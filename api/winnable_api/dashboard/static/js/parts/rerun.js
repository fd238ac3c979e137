// Running a manifest's result again, and checking the new jobs against its checksums.

import { getLong, jobPath, studyPath } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { readFile } from "../lib/forms.js";
import { limits, query } from "../lib/page.js";
import { submitOnce } from "./submit.js";

const MAX_MANIFEST_BYTES = 2 ** 20;

// For each job, its check. A checksum is asked for once, since that reads the whole job.
const checks = new Map();

/** Starts the job or the study, and gives the address of its page. */
export async function rerun({ elements }) {
  const request = { manifest: await readFile(elements.manifest, MAX_MANIFEST_BYTES, "readAsText") };
  if (elements.deal_file.files.length) {
    request.deal_file = await readFile(elements.deal_file, limits.bodyBytes, "readAsText");
  }
  const { job, claim, study } = await submitOnce("/reruns", request);
  return study ? studyPath(study.id) : `${jobPath(job.id)}?${new URLSearchParams(claim)}`;
}

/**
 * How a job compares with a manifest's `claim`. The `outcome` is "waiting", "same", "different", or
 * "retried" if a larger budget has changed the deals before they could be compared.
 */
export async function checkRerun(job, claim) {
  if (!checks.has(job.id)) {
    // The browser remembers a match, because a retry leaves nothing to tell it by.
    const memory = `winnable-rerun ${job.id} ${claim.checksum}`;
    if (localStorage.getItem(memory)) return { outcome: "same", checksum: claim.checksum };
    if (job.unbroken < claim.deals || job.retrying) return { outcome: "waiting" };
    const { checksum, max_nodes: budget } = await getLong(`${jobPath(job.id)}/checksum?deals=${claim.deals}`);
    const outcome = checksum === claim.checksum ? "same" : budget === claim.max_nodes ? "different" : "retried";
    if (outcome === "same") localStorage.setItem(memory, "same");
    checks.set(job.id, { outcome, checksum });
  }
  return checks.get(job.id);
}

/** For the page of a job whose address has a claim. Its deals and budget default to the job's. */
export async function rerunNotice(job) {
  if (!query.has("checksum")) return null;
  const [deals, budget] = ["deals", "max_nodes"].map((name) => Number(query.get(name)) || job[name]);
  const { outcome, checksum } = await checkRerun(job, { checksum: query.get("checksum"), deals, max_nodes: budget });
  const part = deals < job.deals && ` That is over its first ${counted(deals, "deal")}.`;
  switch (outcome) {
    case "waiting":
      return html("p.notice", "This is a rerun. Its checksum is compared once its deals are finished.");
    case "same":
      return html("p.notice.good", html("strong", "The rerun gives the manifest’s checksum: "), html("code", checksum), part);
    case "retried":
      return html("p.notice", "This rerun has since been retried with a larger budget than the manifest’s, so their checksums cannot be compared.");
    default:
      return html("p.notice.bad", html("strong", "The rerun does not give the manifest’s checksum. "),
        "It gives ", html("code", checksum), `. ${whyDifferent(job)}`, part);
  }
}

export const whyDifferent = ({ player }) => (player === "thoughtful"
  ? "Another version of the solver may leave other deals unknown."
  : "Another version of this player plays other games.");
