// Running a manifest's result again, and checking the new job against its checksum.

import { get, getLong, jobPath, Problem, remove } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { readFile } from "../lib/forms.js";
import { limits, query } from "../lib/page.js";
import { submitJobs } from "./submit.js";

const FORMAT_VERSION = 1;
const MAX_MANIFEST_BYTES = 2 ** 16;

// The fields of a manifest that a job's request takes as they are.
const REQUEST_FIELDS = ["variant", "rules", "first_deal", "numbering", "max_nodes", "pruning", "verify"];

/** Starts the job, and gives the address of its page. */
export async function rerun({ elements }) {
  const manifest = parse(await readFile(elements.manifest, MAX_MANIFEST_BYTES, "readAsText"));
  const request = Object.fromEntries([...REQUEST_FIELDS, "name"].map((name) => [name, manifest[name]]));
  if (!manifest.decks_sha256) request.deals = manifest.deals;
  else if (!elements.deal_file.files.length) {
    throw new Problem("This result is over a file of decks. Choose that file too.", "deal_file");
  } else request.deal_file = await readFile(elements.deal_file, limits.bodyBytes, "readAsText");

  const [path] = (await submitJobs([request])).map(jobPath);
  // Only the server can read the decks, and it does so when it is given a job.
  if (manifest.decks_sha256 && (await get(path)).decks_sha256 !== manifest.decks_sha256) {
    await remove(path);
    throw new Problem("These are not the decks that the manifest is about.", "deal_file");
  }
  return `${path}?${new URLSearchParams({ checksum: manifest.checksum })}`;
}

let checked = null;

/** For the page of a rerun, a notice of how it compares. Its first result is the one that counts. */
export async function rerunNotice(job) {
  if (!query.has("checksum")) return null;
  if (!checked && job.state === "done") checked = await getLong(`${jobPath(job.id)}/manifest`);
  if (!checked) return html("p.notice", "This is a rerun. Its checksum is compared when it is done.");
  const ours = html("code", checked.checksum);
  if (checked.checksum === query.get("checksum")) {
    return html("p.notice.good", html("strong", "The rerun gives the manifest’s checksum: "), ours);
  }
  return html("p.notice.bad", html("strong", "The rerun does not give the manifest’s checksum. "),
    "It gives ", ours, ". Another version of the solver may leave other deals unknown.");
}

function parse(text) {
  let manifest;
  try {
    manifest = JSON.parse(text);
  } catch (error) {
    throw new Problem(`This is not a manifest, since it is not JSON: ${error.message}.`, "manifest");
  }
  if (manifest?.format !== "winnable-manifest") {
    throw new Problem('This is not a manifest: it lacks "format": "winnable-manifest".', "manifest");
  }
  if (manifest.format_version > FORMAT_VERSION) {
    throw new Problem("The manifest is of a newer format. Upgrade winnable.", "manifest");
  }
  // The API would fill a gap with its default, and so run some other job.
  const missing = [...REQUEST_FIELDS, "deals", "checksum"].find((name) => manifest[name] == null);
  if (missing) throw new Problem(`The manifest is damaged: it has no "${missing}".`, "manifest");
  return manifest;
}
