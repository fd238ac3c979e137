// The studies that the server keeps.

import { get } from "../lib/api.js";
import { byId, fill, html } from "../lib/dom.js";
import { poll, query } from "../lib/page.js";
import { pauseFor } from "../parts/jobs.js";
import { pager, studyTable } from "../parts/lists.js";

const path = query.has("cursor") ? `/studies?${new URLSearchParams({ cursor: query.get("cursor") })}` : "/studies";

poll(async () => {
  const page = await get(path);
  fill(byId("studies"), page.total ? [studyTable(page.studies), pager(page, "studies")] : noStudies());
  return pauseFor(page.studies);
});

function noStudies() {
  return html("div.empty",
    html("strong", "No studies yet"),
    html("p", "A study runs several rule sets, players or budgets on the same deals."),
    html("a.button.primary", { href: "/study" }, "Start a study"));
}
