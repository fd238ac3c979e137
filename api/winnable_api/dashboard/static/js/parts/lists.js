// What the lists of jobs and of studies share, and the list of studies.

import { studyPath } from "../lib/api.js";
import { html, table } from "../lib/dom.js";
import { count, counted, moment } from "../lib/format.js";
import { stateBadge } from "./jobs.js";

const LABELS_SHOWN = 3;

const STUDY_COLUMNS = [
  {
    label: "Study",
    kind: "name",
    cell: (study) => [
      html("a", { href: studyPath(study.id) }, study.name || someLabels(study)),
      html("small", [study.name && someLabels(study), study.owner, moment(study.created_at)].filter(Boolean).join(" · ")),
    ],
  },
  { label: "State", cell: stateBadge },
  {
    label: "Jobs done",
    kind: "number",
    cell: ({ jobs, rows }) => `${count(jobs.filter((job) => job.state === "done").length)} of ${count(rows.length)}`,
  },
];

export const studyTable = (studies) => table(STUDY_COLUMNS, studies);

/** Links to the newest page and the next older one. They keep the rest of the address's query. */
export function pager({ total, next_cursor: next }, nouns) {
  const query = new URLSearchParams(location.search);
  const isFirst = !query.has("cursor");
  if (next === null && isFirst) return null;
  query.delete("cursor");
  const older = new URLSearchParams([...query, ["cursor", next]]);
  return html("nav.pager", { "aria-label": `Pages of ${nouns}` },
    isFirst ? html("small", `${count(total)} ${nouns}`) : html("a", { href: `?${query}` }, `Newest ${nouns}`),
    next !== null && html("a", { href: `?${older}` }, `Older ${nouns}`));
}

function someLabels({ rows }) {
  const labels = rows.slice(0, LABELS_SHOWN).map((row) => row.label).join(", ");
  return rows.length > LABELS_SHOWN ? `${labels} and ${counted(rows.length - LABELS_SHOWN, "other")}` : labels;
}
