// The studies that started some jobs, which give each of them its label.

import { asProblem, get, studyPath } from "../lib/api.js";

// By id. One that was deleted is null.
const known = new Map();

/** Each study is read once, since its rows never change their jobs. */
export async function learnStudies(jobs) {
  const ids = new Set(jobs.map((job) => job.study).filter((id) => id && !known.has(id)));
  await Promise.all([...ids].map(async (id) => {
    known.set(id, await get(`${studyPath(id)}?compare=false`).catch((error) => {
      if (asProblem(error).status === 404) return null;
      throw error;
    }));
  }));
}

export const studyOf = (job) => known.get(job.study);

export const labelOf = (job) => studyOf(job)?.rows.find((row) => row.job === job.id)?.label;
